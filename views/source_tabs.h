#pragma once

#include "project/source_request.h"
#include "views/widgets/basics.h"

class QStackedWidget;
class QTabBar;

namespace qs {

class SourceView;

/// The welcome page and the open sources, one at a time, under a strip in the current one's colour.
class SourceTabs : public QWidget {
    Q_OBJECT

public:
    /// The `banners` stand between the strip and the pages.
    SourceTabs(QWidget* welcome, std::initializer_list<QWidget*> banners);

    /// Null on the welcome page.
    SourceView* current() const;
    std::vector<SourceView*> views() const;
    /// The view of that saved connection or location, whatever its settings; null when it is not open.
    SourceView* viewOf(const SourceRequest& request) const;

    /// Shows it, in the place of `replaced` if that is not null.
    void add(SourceView* view, SourceView* replaced);
    /// Deletes it.
    void remove(SourceView* view);
    void showView(SourceView* view);
    void step(int tabs);

Q_SIGNALS:
    void added(qs::SourceView* view);
    void currentChanged();
    void closeWanted(qs::SourceView* view);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QTabBar* m_bar;
    QStackedWidget* m_stack;
};

} // namespace qs
