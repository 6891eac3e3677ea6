#pragma once

#include "php/value.h"

#include <QProcess>

namespace qs::test {

struct Finished {
    /// -1 after a crash or a signal.
    int status = -1;
    std::string out;
    std::string err;

    /// The output as JSON lines.
    std::vector<php::Value> rows() const;
};

using Words = std::vector<std::string>;

/// A child process that does not outlive its object.
class Process {
public:
    Process(const std::string& program, const Words& arguments, const std::string& folder = {},
            const std::string& input = {});
    ~Process();

    void signal(int number);
    qint64 id() const { return m_process.processId(); }
    const std::string& outputSoFar();
    const std::string& errorsSoFar();
    Finished finish();

private:
    QProcess m_process;
    std::string m_output;
    std::string m_errors;
};

std::string programPath();
Finished queuescope(const Words& arguments, const std::string& input = {});

std::string sourceFile(std::string_view relativePath);
/// Empty when the corpus is not beside the checkout, nor where QUEUESCOPE_CORPUS says.
std::string corpusFile(std::string_view name);
void writeFile(const std::string& path, std::string_view bytes);
/// Empty for a missing file.
std::string readFile(const std::string& path);

} // namespace qs::test
