#include "views/widgets/value_tree.h"

#include "views/theme.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace qs {
namespace {

class ValueDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        if (index.column() == 1) {
            option->font = monospaceFont();
        }
        option->palette.setColor(QPalette::Text,
                                 index.data(ValueTreeModel::plumbingRole).toBool() ? colors().muted : colors().text);
    }
};

} // namespace

ValueTree::ValueTree(const QString& objectName) : m_model(new ValueTreeModel(this)) {
    setObjectName(objectName);
    setModel(m_model);
    setItemDelegate(new ValueDelegate(this));
    setUniformRowHeights(true);
    setIndentation(16);
    header()->resizeSection(0, fontMetrics().horizontalAdvance(u'0') * 19);
    header()->setFont(scaledFont(0.9, QFont::Medium));
    auto* copy = new QAction(themedIcon(u"copy"_qs), u"Copy value"_qs, this);
    copy->setShortcut(QKeySequence::Copy);
    copy->setShortcutContext(Qt::WidgetShortcut);
    connect(copy, &QAction::triggered, this, [this] {
        QGuiApplication::clipboard()->setText(currentIndex().data(ValueTreeModel::fullTextRole).toString());
    });
    addAction(copy);
    setContextMenuPolicy(Qt::ActionsContextMenu);
}

void ValueTree::setValue(std::shared_ptr<const php::Value> value, const Placeholder& placeholder) {
    constexpr int fewEntries = 30;
    m_placeholder = placeholder;
    m_model->setValue(std::move(value));
    for (int row = 0; row < std::min(m_model->rowCount(), fewEntries); ++row) {
        if (const QModelIndex index = m_model->index(row, 0); m_model->rowCount(index) <= fewEntries) {
            expand(index);
        }
    }
}

void ValueTree::paintEvent(QPaintEvent* event) {
    if (m_model->rowCount() > 0) {
        QTreeView::paintEvent(event);
        return;
    }
    QPainter painter(viewport());
    m_placeholder.paint(painter, viewport()->rect());
}

} // namespace qs
