#pragma once

#include "items/cell.h"

#include <functional>
#include <string>
#include <vector>

/// Results go to standard output; progress and errors to standard error.
namespace qs::terminal {

/// As it is: the caller has made it safe. Once nobody reads the output, the program ends quietly.
void write(std::string_view bytes);
/// The same, as one line.
void print(std::string_view line);
/// For work that must not be cut short: from now on, output that nobody reads is dropped.
void outliveReader();
/// Sends on what has been printed so far.
void pushOut();
/// The same, and throws Error when the output could not be written.
void flush();
/// These make the text safe themselves.
void note(std::string_view text);
void complain(std::string_view text);

bool outputIsTerminal();
bool canAsk();
bool confirm(std::string_view question);
/// Unchanged unless the output is a terminal on which colour is wanted.
std::string coloured(const std::string& text, Tone tone);

/// One line on a terminal, which gives way to any output and goes with this object. Elsewhere it shows nothing.
class Progress {
public:
    Progress() = default;
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    /// With a share, from 0 to 1, it has a bar.
    void show(std::string_view text, std::optional<double> share = {});
    /// For Scan::progress.
    std::function<void(double)> reporter(const std::string& text);

private:
    Steady::time_point m_nextAt;
};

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
