#pragma once

#include <QFile>

#include <optional>
#include <string>
#include <vector>

/// ssh puts its questions to the program that SSH_ASKPASS names. That is this program, started again, which hands
/// them through two named pipes to the process that started ssh. No answer reaches a file, an argument or a variable.
namespace qs::ssh {

class AskpassLine {
public:
    /// Makes its pipes in a folder that only the user can enter. Throws Error.
    explicit AskpassLine(std::string folder);

    /// "NAME=value" for ssh's environment.
    std::vector<std::string> variables() const;
    /// It never waits. Each question must be answered.
    std::optional<std::string> takeQuestion();
    /// Empty declines.
    void answer(const std::optional<std::string>& text);

private:
    std::string m_folder;
    QFile m_questions;
    QFile m_answers;
};

/// For the start of main(): the exit status when ssh has started this process to ask something, else empty.
std::optional<int> runAsAskpass(int argc, char** argv);

} // namespace qs::ssh
