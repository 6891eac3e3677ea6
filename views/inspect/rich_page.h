#pragma once

#include "items/cell.h"

#include <QTextBrowser>

#include <functional>
#include <set>

namespace qs {

/// Text for a page. Users' bytes can get into it only through text(), which escapes them.
class Markup {
public:
    Markup() = default;
    static Markup text(std::string_view bytes, std::size_t mostBytes = 4000);

    bool isEmpty() const { return m_html.isEmpty(); }
    Markup toned(Tone tone) const;
    Markup strong() const;
    Markup small() const;
    Markup code() const;

    Markup operator+(const Markup& next) const { return Markup(m_html + next.m_html); }
    /// With `next` on a line of its own, if there is any of it.
    Markup above(const Markup& next) const;

private:
    friend class RichPage;

    explicit Markup(QString html) : m_html(std::move(html)) {}
    Markup styled(const QString& style) const;

    QString m_html;
};

/// A page of selectable text with links, rounded cards and pipelines, in the colours of the theme.
class RichPage : public QTextBrowser {
public:
    explicit RichPage(const QString& objectName);

    /// Makes the page anew once it is seen. With a new subject, it goes back to the top and closes what was opened.
    void refresh(bool newSubject);

protected:
    enum class Step { Current, Next, Member };
    using Rows = std::vector<std::pair<Markup, Markup>>;

    virtual void compose() = 0;

    Markup link(const Markup& label, std::function<void()> action);
    /// A link that opens and closes something.
    Markup toggle(const Markup& label, const std::string& key);
    bool isOpen(const std::string& key) const { return m_opened.contains(key); }

    void addHeading(const Markup& heading, const Markup& aside = {});
    void addParagraph(const Markup& text);
    void addCard(Tone tone, const Markup& text);
    /// Code is smaller, and is lowered to the baseline of its label.
    void addRows(const Rows& rows, bool valuesAreCode = false);
    void addStep(Step step, const Markup& text);

    void paintEvent(QPaintEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void rebuild();
    void paintCards(QPainter& painter) const;
    void paintSteps(QPainter& painter) const;

    QString m_html;
    QString m_shownHtml;
    std::vector<std::function<void()>> m_actions;
    /// For each table in turn; empty for one that is no card.
    std::vector<std::optional<Tone>> m_tables;
    std::set<std::string> m_opened;
    bool m_toTop = true;
};

} // namespace qs
