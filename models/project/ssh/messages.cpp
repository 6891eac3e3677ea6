#include "project/ssh/messages.h"

#include "base/text.h"

#include <array>

namespace qs::ssh {
namespace {

struct KnownFailure {
    std::string_view sign;
    /// Empty for ssh's own words.
    std::string_view cause;
    std::string_view advice;
    bool isFinal = false;
};

constexpr auto knownFailures = std::to_array<KnownFailure>(
    {{"IDENTIFICATION HAS CHANGED", "Its host key is not the one in known_hosts",
      "Somebody may be intercepting the connection. If the server was rebuilt, remove the old key with ssh-keygen -R.",
      true},
     {"Host key verification failed", "Its host key is not known, and was not accepted",
      "Connect from the window or a terminal, and compare the fingerprint with the server's.", true},
     {"Permission denied", "The login was refused", "Check the user, and that ssh-add -l or ~/.ssh/config has the key.",
      true},
     {"Too many authentication failures", "The login was refused after too many keys",
      "Name the key in ~/.ssh/config, with IdentitiesOnly yes.", true},
     {"Could not resolve hostname", "The name is not known", "Check the host's name, and ~/.ssh/config."},
     {"Connection refused", "The connection was refused", "Is sshd running there, on that port?"},
     {"timed out", "It does not answer", "Check the network, the VPN and the firewall."},
     {"configuration option", "", "Check ~/.ssh/config. Queuescope needs OpenSSH 8.7 or later.", true}});

constexpr std::string_view refusalSign = "open failed: ";

} // namespace

Failure failureIn(std::string_view errors, const std::string& host) {
    std::vector<std::string> lines = split(errors, '\n');
    // Those are about the servers behind it.
    std::erase_if(lines, [](const std::string& line) { return contains(line, refusalSign); });
    const auto worded = [&](std::string_view cause) {
        return cat("SSH to ", host, ": ", printable(shortened(cause, 300)), cause.ends_with('.') ? "" : ".");
    };
    for (const KnownFailure& known : knownFailures) {
        for (const std::string& line : lines) {
            if (contains(line, known.sign)) {
                return {worded(known.cause.empty() ? line : known.cause), std::string(known.advice), known.isFinal};
            }
        }
    }
    return {worded(lines.empty() ? "The connection ended" : lines.back())};
}

std::string refusalIn(std::string_view errors) {
    const std::size_t start = errors.rfind(refusalSign);
    if (start == notFound) {
        return {};
    }
    const std::string_view line = trimmed(errors.substr(start, errors.find('\n', start) - start));
    return contains(line, "prohibited") ? "its sshd does not allow that forwarding"
                                        : printable(line.substr(line.rfind(": ") + 2));
}

Inquiry inquiryFor(std::string_view question, const std::string& host) {
    // The buttons, or the terminal's own [y/N], take the place of ssh's last sentence.
    const std::size_t choice = question.find("Are you sure you want to continue connecting");
    if (choice != notFound) {
        return {Inquiry::Kind::Consent, cat("Trust the host key of ", host, '?'),
                printable(trimmed(question.substr(0, choice)), Lines::Keep)};
    }
    return {Inquiry::Kind::Secret, "Log in to " + host, printable(trimmed(question), Lines::Keep)};
}

bool isLasting(std::string_view question) {
    const std::string_view text = trimmed(question);
    return text.starts_with("Enter passphrase for") || text.ends_with("'s password:") || text.ends_with(") Password:");
}

} // namespace qs::ssh
