#pragma once

#include "queue/filter.h"
#include "views/destination.h"

#include <QWidget>

namespace qs {

/// One page of the window. It reads and paints only while it is shown.
class Page : public QWidget {
    Q_OBJECT

public:
    /// The hint of the search box. Empty when the page has nothing to search, and typing leads to Jobs.
    virtual QString searchHint() const { return {}; }
    /// Decides which qualifiers the search box suggests and accepts.
    virtual Filter::Rows searchedRows() const { return Filter::Rows::Jobs; }
    const std::string& query() const { return m_query; }
    /// Throws Error for a wrong query.
    void search(const std::string& query) {
        m_query = query;
        applyQuery();
    }
    /// A link has led here.
    virtual void arrive(const Destination& destination) { search(destination.query); }

Q_SIGNALS:
    void linkFollowed(const qs::Destination& destination);

protected:
    virtual void applyQuery() {}
    virtual void setActive(bool active) = 0;

    /// Where the focus goes on arrival. With a focus proxy, the Tab key would skip all that stands before it.
    void setFirstFocus(QWidget* widget) { m_firstFocus = widget; }

    void focusInEvent(QFocusEvent* /*event*/) override {
        if (m_firstFocus) {
            m_firstFocus->setFocus();
        }
    }
    void showEvent(QShowEvent* /*event*/) override { setActive(true); }
    void hideEvent(QHideEvent* /*event*/) override { setActive(false); }

    Filter parseQuery() const {
        Filter filter(m_query);
        filter.requireSuitedTo(searchedRows());
        return filter;
    }

private:
    std::string m_query;
    QWidget* m_firstFocus = nullptr;
};

} // namespace qs
