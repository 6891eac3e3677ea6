#include "app/terminal.h"

#include "base/error.h"
#include "base/text.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <utility>

namespace qs::terminal {
namespace {

int lengthOf(std::string_view text) {
    return static_cast<int>(std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0U) != 0x80; }));
}

bool outlivesReader = false;
bool readerHasGone = false;
bool progressIsShown = false;

bool drawsOn(int descriptor) {
    return isatty(descriptor) == 1 && qgetenv("TERM") != "dumb";
}

/// Libraries and parent processes switch SIGPIPE off, so its effect is made up for here.
void noticeClosedPipe(bool written) {
    if (written || errno != EPIPE) {
        return;
    }
    readerHasGone = true;
    if (!outlivesReader) {
        std::signal(SIGPIPE, SIG_DFL);
        std::raise(SIGPIPE);
    }
}

void clearProgress() {
    if (std::exchange(progressIsShown, false)) {
        std::fputs("\r\x1b[K", stderr);
    }
}

void writeError(std::string_view text) {
    clearProgress();
    pushOut();
    std::fwrite(text.data(), 1, text.size(), stderr);
}

} // namespace

void write(std::string_view bytes) {
    clearProgress();
    noticeClosedPipe(std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size());
}

void print(std::string_view line) {
    write(line);
    write("\n");
}

void outliveReader() {
    outlivesReader = true;
    std::signal(SIGPIPE, SIG_IGN);
}

void pushOut() {
    noticeClosedPipe(std::fflush(stdout) == 0);
}

void flush() {
    pushOut();
    if (std::ferror(stdout) != 0 && !readerHasGone) {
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

std::string coloured(const std::string& text, Tone tone) {
    static const bool wanted = drawsOn(STDOUT_FILENO) && qEnvironmentVariableIsEmpty("NO_COLOR");
    constexpr auto codes = std::to_array<std::string_view>({"", "2", "34", "35", "36", "32", "33", "31"});
    return wanted && tone != Tone::Neutral
               ? cat("\x1b[", codes.at(static_cast<std::size_t>(tone)), 'm', text, "\x1b[0m")
               : text;
}

Progress::~Progress() {
    clearProgress();
}

void Progress::show(std::string_view text, std::optional<double> share) {
    constexpr int barLength = 24;
    static const bool wanted = drawsOn(STDERR_FILENO);
    if (!wanted || Steady::now() < m_nextAt) {
        return;
    }
    m_nextAt = Steady::now() + std::chrono::milliseconds(80);
    std::string bar;
    if (share) {
        const int percent = static_cast<int>(std::clamp(*share, 0.0, 1.0) * 100);
        for (int cell = 0; cell < barLength; ++cell) {
            bar += cell < percent * barLength / 100 ? "█" : "░";
        }
        bar += cat(percent < 10 ? "   " : percent < 100 ? "  " : " ", percent, "%  ");
    }
    // Wrapping is off meanwhile, because only the last line of a wrapped text could be rewritten.
    writeError(cat("\x1b[?7l", bar, printable(text), "\x1b[?7h"));
    progressIsShown = true;
}

std::function<void(double)> Progress::reporter(const std::string& text) {
    return [this, text](double share) { show(text, share); };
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
