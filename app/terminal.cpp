#include "app/terminal.h"

#include "base/error.h"
#include "base/text.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <iostream>

namespace qs::terminal {
namespace {

int lengthOf(std::string_view text) {
    return static_cast<int>(std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0U) != 0x80; }));
}

std::string coloured(const std::string& text, Tone tone) {
    static const bool wanted = outputIsTerminal() && qEnvironmentVariableIsEmpty("NO_COLOR");
    constexpr auto codes = std::to_array<std::string_view>({"", "2", "34", "35", "36", "32", "33", "31"});
    return wanted && tone != Tone::Neutral
               ? cat("\x1b[", codes.at(static_cast<std::size_t>(tone)), 'm', text, "\x1b[0m")
               : text;
}

void writeError(std::string_view text) {
    std::fflush(stdout);
    std::fwrite(text.data(), 1, text.size(), stderr);
}

} // namespace

void print(std::string_view line) {
    std::fwrite(line.data(), 1, line.size(), stdout);
    std::fputc('\n', stdout);
}

void flush() {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        throw Error("The output could not be written.");
    }
}

void note(std::string_view text) {
    writeError(printable(text, Lines::Keep) + '\n');
}

void complain(std::string_view text) {
    note(cat("queuescope: ", text));
}

bool outputIsTerminal() {
    return isatty(STDOUT_FILENO) == 1;
}

bool canAsk() {
    return isatty(STDIN_FILENO) == 1;
}

bool confirm(std::string_view question) {
    writeError(cat(question, " [y/N] "));
    std::string answer;
    std::getline(std::cin, answer);
    return answer == "y" || answer == "Y" || answer == "yes";
}

void showProgress(std::string_view text) {
    if (isatty(STDERR_FILENO) == 1) {
        writeError(cat("\r\x1b[K", text));
    }
}

Table::Table(std::vector<Heading> headings)
    : m_headings(std::move(headings)),
      m_streaming(std::ranges::any_of(m_headings, [](const Heading& heading) { return heading.narrowest > 0; })) {}

Table::~Table() {
    printHeldRows();
}

void Table::add(std::vector<Field> row) {
    constexpr std::size_t measuredRows = 200;
    for (std::size_t column = 0; column < row.size(); ++column) {
        const int widest = m_headings.at(column).widest;
        std::string& text = row[column].text;
        text = printable(text);
        if (widest > 0 && lengthOf(text) > widest) {
            text = shortened(text, static_cast<std::size_t>(widest) - 1);
        }
    }
    if (m_streaming) {
        printRow(row);
        return;
    }
    m_held.push_back(std::move(row));
    if (m_held.size() == measuredRows) {
        printHeldRows();
    }
}

void Table::printHeldRows() {
    if (m_held.empty()) {
        return;
    }
    std::vector<Field> titles;
    for (std::size_t column = 0; column < m_headings.size(); ++column) {
        Heading& heading = m_headings[column];
        titles.push_back({heading.title, Tone::Muted});
        heading.narrowest = lengthOf(heading.title);
        for (const std::vector<Field>& row : m_held) {
            heading.narrowest = std::max(heading.narrowest, lengthOf(row[column].text));
        }
    }
    if (!titles.front().text.empty()) {
        printRow(titles);
    }
    for (const std::vector<Field>& row : m_held) {
        printRow(row);
    }
    m_held.clear();
    m_streaming = true;
}

void Table::printRow(const std::vector<Field>& row) const {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
        const Heading& heading = m_headings[column];
        const auto padding = static_cast<std::size_t>(std::max(0, heading.narrowest - lengthOf(row[column].text)));
        line.append(heading.alignRight ? padding : 0, ' ').append(coloured(row[column].text, row[column].tone));
        line.append((heading.alignRight ? 0 : padding) + 2, ' ');
    }
    print(std::string_view(line).substr(0, line.find_last_not_of(' ') + 1));
}

} // namespace qs::terminal
