#include "project/php_application.h"

#include "base/error.h"
#include "php/json.h"

#include <map>
#include <mutex>

namespace qs {
namespace {

class PhpApplication final : public Application {
public:
    explicit PhpApplication(PhpCommand command) : m_command(std::move(command)) {}

    php::Value ask(std::string_view question, const php::Value& input, const std::stop_token& stop) override {
        const std::scoped_lock lock(m_mutex);
        Process& kept = m_processes[std::string(question)];
        // It is kept again only once it has answered, so that a late answer never meets the next question.
        std::unique_ptr<Bridge> bridge = std::move(kept.bridge);
        if (!bridge || Steady::now() - kept.answeredAt > reuseFor || bridge->receive({}) || bridge->hasEnded()) {
            php::Value orders = php::Value::array();
            orders.set("mode", php::Value::string("answer")).set("question", php::Value::string(std::string(question)));
            bridge = std::make_unique<Bridge>(m_command, std::move(orders));
        }
        bridge->send(php::encodeJson(input) + '\n');
        const php::Value message = awaitMessage(*bridge, stop);
        kept = {std::move(bridge), Steady::now()};
        if (message["type"].text == "error") {
            throw Error(message["message"].text);
        }
        return message["answer"];
    }

private:
    /// Less than the time after which an idle process leaves.
    static constexpr std::chrono::seconds reuseFor{20};

    struct Process {
        std::unique_ptr<Bridge> bridge;
        Steady::time_point answeredAt;
    };

    PhpCommand m_command;
    std::mutex m_mutex;
    std::map<std::string, Process> m_processes;
};

} // namespace

std::shared_ptr<Application> makePhpApplication(PhpCommand command) {
    return std::make_shared<PhpApplication>(std::move(command));
}

} // namespace qs
