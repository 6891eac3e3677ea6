#include "items/value_tree_model.h"

#include "base/text.h"
#include "items/cell.h"
#include "payload/arguments.h"
#include "php/serialization.h"

namespace qs {

struct ValueTreeModel::Node {
    Node* parent = nullptr;
    int row = 0;
    const php::Entry* entry = nullptr;
    /// With a reference resolved.
    const php::Value* value = nullptr;
    /// It is one of its own ancestors.
    bool cyclic = false;
    /// What a string holds when that is itself serialized, as the links of a chain are.
    std::unique_ptr<php::Value> unpacked;
    std::unordered_map<int, std::unique_ptr<Node>> children;

    const php::Value& shown() const { return unpacked ? *unpacked : *value; }
};

namespace {

std::unique_ptr<php::Value> unpackSerialized(const php::Value& value) {
    constexpr std::size_t quickToRead = 1'000'000;
    const std::string_view text = value.stringOrEmpty();
    try {
        const bool likely = (text.starts_with("O:") || text.starts_with("a:")) && text.size() < quickToRead;
        return likely ? std::make_unique<php::Value>(php::unserialize(text)) : nullptr;
    } catch (const Error&) {
        return nullptr;
    }
}

std::string typeText(const php::Entry& entry, const php::Value& value, bool inObject) {
    std::string text = value.isObject() || value.type == php::Type::Custom ? value.text : "";
    if (inObject && entry.visibility() != php::Visibility::Public) {
        text = cat(entry.visibility() == php::Visibility::Protected ? "protected" : cat("private to ", entry.owner()),
                   text.empty() ? "" : ", ", text);
    }
    return text;
}

} // namespace

ValueTreeModel::ValueTreeModel(QObject* parent) : QAbstractItemModel(parent) {}

ValueTreeModel::~ValueTreeModel() = default;

void ValueTreeModel::setValue(std::shared_ptr<const php::Value> value) {
    beginResetModel();
    m_value = std::move(value);
    m_references = m_value ? std::make_unique<php::References>(*m_value) : nullptr;
    m_root = m_value ? std::make_unique<Node>(Node{.value = m_value.get()}) : nullptr;
    endResetModel();
}

QModelIndex ValueTreeModel::index(int row, int column, const QModelIndex& parent) const {
    if (!hasIndex(row, column, parent)) {
        return {};
    }
    Node* container = nodeAt(parent);
    std::unique_ptr<Node>& child = container->children[row];
    if (!child) {
        const php::Entry& entry = container->shown().entries[static_cast<std::size_t>(row)];
        child = std::make_unique<Node>(Node{container, row, &entry, &m_references->resolve(entry.value)});
        for (const Node* ancestor = container; ancestor; ancestor = ancestor->parent) {
            child->cyclic = child->cyclic || ancestor->value == child->value;
        }
        child->unpacked = unpackSerialized(*child->value);
    }
    return createIndex(row, column, child.get());
}

QModelIndex ValueTreeModel::parent(const QModelIndex& child) const {
    Node* container = child.isValid() ? nodeAt(child)->parent : nullptr;
    return container && container->parent ? createIndex(container->row, 0, container) : QModelIndex();
}

int ValueTreeModel::rowCount(const QModelIndex& parent) const {
    const Node* node = parent.column() > 0 ? nullptr : nodeAt(parent);
    return node && !node->cyclic ? static_cast<int>(node->shown().entries.size()) : 0;
}

QVariant ValueTreeModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Node& node = *nodeAt(index);
    const bool inObject = node.parent->shown().isObject();
    const std::string_view name = inObject ? node.entry->name() : std::string_view(node.entry->key);
    switch (role) {
    case Qt::DisplayRole:
        return displayText(index.column() == 0 ? std::string(name)
                           : node.cyclic       ? "(contains itself)"
                                               : describeValue(node.shown()));
    case Qt::ToolTipRole:
        if (index.column() == 1 && node.shown().isString()) {
            return plainTooltip(toQString(printable(shortened(node.value->text, 2000), Lines::Keep)));
        }
        return plainTooltip(displayText(typeText(*node.entry, node.shown(), inObject)));
    case plumbingRole:
        return node.parent == m_root.get() && inObject && isQueuePlumbing(name);
    case fullTextRole:
        return toQString(node.value->isString() ? node.value->text : std::string(trimmed(outlineValue(*node.value))));
    default:
        return {};
    }
}

QVariant ValueTreeModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? (section == 0 ? u"Name"_qs : u"Value"_qs)
                                                                    : QVariant();
}

ValueTreeModel::Node* ValueTreeModel::nodeAt(const QModelIndex& index) const {
    return index.isValid() ? static_cast<Node*>(index.internalPointer()) : m_root.get();
}

} // namespace qs
