#pragma once

#include "items/cell.h"

#include <string>
#include <vector>

/// Results go to standard output; progress and errors to standard error.
namespace qs::terminal {

/// One line, as it is: the caller has made it safe.
void print(std::string_view line);
/// Throws Error when the output could not be written.
void flush();
/// These make the text safe themselves.
void note(std::string_view text);
void complain(std::string_view text);

bool outputIsTerminal();
bool canAsk();
bool confirm(std::string_view question);
/// Rewrites one line of a terminal, and does nothing elsewhere. Empty text clears it.
void showProgress(std::string_view text);

/// Aligned columns. They are measured on the first rows, so that a long list streams.
class Table {
public:
    struct Heading {
        std::string title;
        bool alignRight = false;
        /// Longer text is cut; 0 for no limit.
        int widest = 0;
        /// With any of these set, rows are printed as they come.
        int narrowest = 0;
    };

    struct Field {
        std::string text;
        Tone tone = Tone::Neutral;
    };

    explicit Table(std::vector<Heading> headings);
    ~Table();
    Table(const Table&) = delete;
    Table& operator=(const Table&) = delete;

    void add(std::vector<Field> row);

private:
    void printHeldRows();
    void printRow(const std::vector<Field>& row) const;

    std::vector<Heading> m_headings;
    std::vector<std::vector<Field>> m_held;
    bool m_streaming;
};

} // namespace qs::terminal
