#include "views/widgets/value_tree.h"

#include "views/inspect/highlight.h"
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
        const Tone tone = index.column() == 1
                              ? toneOf(static_cast<php::Type>(index.data(ValueTreeModel::typeRole).toInt()))
                              : Tone::Neutral;
        option->palette.setColor(QPalette::Text,
                                 colors().of(index.data(ValueTreeModel::plumbingRole).toBool() ? Tone::Muted : tone));
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const QString visibility =
            index.column() == 0 ? index.data(ValueTreeModel::visibilityRole).toString() : QString();
        const QFont small = scaledFont(0.8);
        const QRect rest =
            option.rect.adjusted(option.fontMetrics.horizontalAdvance(index.data().toString()) + 9, 0, 0, 0);
        if (!visibility.isEmpty() && QFontMetrics(small).horizontalAdvance(visibility) <= rest.width()) {
            painter->save();
            painter->setFont(small);
            painter->setPen(colors().muted);
            painter->drawText(rest, Qt::AlignVCenter, visibility);
            painter->restore();
        }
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
    for (int row = 0; row < m_model->rowCount(); ++row) {
        const QModelIndex index = m_model->index(row, 1);
        // A dozen queue properties that are not set would bury the job's own.
        setRowHidden(row, {},
                     index.data(ValueTreeModel::plumbingRole).toBool() &&
                         QStringList{u"null"_qs, u"[]"_qs, u"\"\""_qs}.contains(index.data().toString()));
    }
    for (int row = 0; row < std::min(m_model->rowCount(), fewEntries); ++row) {
        if (const QModelIndex index = m_model->index(row, 0);
            m_model->rowCount(index) <= fewEntries && !index.data(ValueTreeModel::leafRole).toBool()) {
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
