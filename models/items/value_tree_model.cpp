#include "items/value_tree_model.h"

#include "base/text.h"
#include "base/words.h"
#include "items/cell.h"
#include "payload/arguments.h"
#include "payload/command.h"
#include "payload/shapes.h"
#include "php/salvage.h"

namespace qs {

struct ValueTreeModel::Node {
    /// More entries than this are grouped into ranges, because a view lays out all rows of an open node.
    static constexpr std::size_t mostRows = 500;

    Node* parent = nullptr;
    int row = 0;
    /// Null for the root and for a range.
    const php::Entry* entry = nullptr;
    /// With a reference resolved.
    const php::Value* value = nullptr;
    /// The entries of contents() that are below this node.
    std::size_t first = 0;
    std::size_t count = 0;
    /// It is one of its own ancestors.
    bool cyclic = false;
    /// What a string holds when that is itself serialized.
    std::unique_ptr<php::Value> unpacked;
    std::unordered_map<int, std::unique_ptr<Node>> children;
    mutable QString description;

    const php::Value& shown() const { return unpacked ? *unpacked : *value; }
    const php::Value& contents() const { return contentsOf(shown()); }

    std::size_t entriesPerRow() const {
        std::size_t step = 1;
        while (count > step * mostRows) {
            step *= mostRows;
        }
        return step;
    }
};

namespace {

std::unique_ptr<php::Value> unpackSerialized(const php::Value& value) {
    // This runs on the GUI thread, for each row of an open node.
    constexpr std::size_t quickToRead = 20'000;
    const std::string_view text = value.stringOrEmpty();
    if (text.size() > quickToRead || !php::looksSerialized(text)) {
        return nullptr;
    }
    php::Salvage salvage = php::salvageSerialized(text);
    return salvage.damage || !salvage.repairs.empty() ? nullptr
                                                      : std::make_unique<php::Value>(std::move(salvage.value));
}

std::string typeText(const php::Value& container, const php::Entry& entry, const php::Value& value) {
    std::vector<std::string> words{
        visibilityText(container, entry),
        value.isObject() || value.type == php::Type::Custom || value.type == php::Type::Enum ? value.text : "",
        entry.value.isReference() ? "shared with another place" : ""};
    std::erase(words, "");
    return join(words, ", ");
}

} // namespace

ValueTreeModel::ValueTreeModel(QObject* parent) : QAbstractItemModel(parent) {}

ValueTreeModel::~ValueTreeModel() = default;

void ValueTreeModel::setValue(std::shared_ptr<const php::Value> value) {
    beginResetModel();
    m_value = std::move(value);
    m_references = m_value ? std::make_unique<php::References>(*m_value) : nullptr;
    m_root = m_value
                 ? std::make_unique<Node>(Node{.value = m_value.get(), .count = contentsOf(*m_value).entries.size()})
                 : nullptr;
    endResetModel();
}

QModelIndex ValueTreeModel::index(int row, int column, const QModelIndex& parent) const {
    if (!hasIndex(row, column, parent)) {
        return {};
    }
    Node* container = nodeAt(parent);
    std::unique_ptr<Node>& child = container->children[row];
    if (child) {
        return createIndex(row, column, child.get());
    }
    const std::size_t step = container->entriesPerRow();
    const std::size_t offset = static_cast<std::size_t>(row) * step;
    if (step > 1) {
        child = std::make_unique<Node>(Node{container, row, nullptr, &container->shown(), container->first + offset,
                                            std::min(step, container->count - offset)});
        return createIndex(row, column, child.get());
    }
    const php::Entry& entry = container->contents().entries[container->first + offset];
    child = std::make_unique<Node>(Node{container, row, &entry, &m_references->resolve(entry.value)});
    for (const Node* ancestor = container; ancestor; ancestor = ancestor->parent) {
        child->cyclic = child->cyclic || ancestor->value == child->value;
    }
    child->unpacked = unpackSerialized(*child->value);
    child->count = child->cyclic ? 0 : child->contents().entries.size();
    return createIndex(row, column, child.get());
}

QModelIndex ValueTreeModel::parent(const QModelIndex& child) const {
    Node* container = child.isValid() ? nodeAt(child)->parent : nullptr;
    return container && container->parent ? createIndex(container->row, 0, container) : QModelIndex();
}

int ValueTreeModel::rowCount(const QModelIndex& parent) const {
    const Node* node = parent.column() > 0 ? nullptr : nodeAt(parent);
    return node ? static_cast<int>((node->count + node->entriesPerRow() - 1) / node->entriesPerRow()) : 0;
}

QVariant ValueTreeModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const Node& node = *nodeAt(index);
    if (!node.entry) {
        const std::string range = index.column() == 0 ? words::number(static_cast<std::int64_t>(node.first)) + " …"
                                                      : words::count(static_cast<std::int64_t>(node.count), "item");
        return role == Qt::DisplayRole ? toQString(range) : QVariant();
    }
    const php::Value& container = node.parent->contents();
    const std::string_view name = nameIn(container, *node.entry);
    switch (role) {
    case Qt::DisplayRole:
        if (index.column() == 1 && node.description.isEmpty()) {
            node.description = displayText(node.cyclic ? "(contains itself)" : describeValue(node.shown()));
        }
        return index.column() == 0 ? displayText(name) : node.description;
    case Qt::ToolTipRole:
        if (index.column() == 1 && node.shown().isString()) {
            const std::string start = shortened(node.value->text, 2000);
            return plainTooltip(
                toQString(isUtf8(start) ? printable(start, Lines::Keep) : hexDump(start.substr(0, 128), 0, 8)));
        }
        return plainTooltip(displayText(typeText(container, *node.entry, node.shown())));
    case plumbingRole:
        return node.parent == m_root.get() && container.isObject() && isQueuePlumbing(name);
    case visibilityRole:
        return toQString(visibilityText(container, *node.entry)).section(u' ', 0, 0);
    case typeRole:
        return static_cast<int>(node.shown().type);
    case leafRole:
        return node.shown().isInstanceOf(modelIdentifierClass) || !dateText(node.shown()).empty() ||
               isEmbeddedModel(node.shown());
    case fullTextRole:
        return toQString(node.value->isString() && isUtf8(node.value->text)
                             ? node.value->text
                             : std::string(trimmed(outlineValue(*node.value))));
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
