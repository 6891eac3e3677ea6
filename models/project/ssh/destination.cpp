#include "project/ssh/destination.h"

#include "base/error.h"
#include "base/text.h"

#include <QRegularExpression>

namespace qs::ssh {

Destination Destination::parse(std::string_view text) {
    static const QRegularExpression form(
        uR"(\A(?:(\w[\w.@+-]*)@)?(?:(\w[\w.-]*)|\[([0-9A-Fa-f:.]+)\])(?::([1-9]\d{0,4}))?\z)"_qs);
    const QRegularExpressionMatch match = form.match(toQString(text));
    const int number = match.captured(4).toInt();
    if (!match.hasMatch() || number > 65'535) {
        // It is not repeated, because it may hold a password.
        throw Error(
            "The SSH host is not valid.",
            "Write it as host, user@host or user@host:port, with no password. A name from ~/.ssh/config works.");
    }
    return {match.captured(1).toStdString(), (match.captured(2) + match.captured(3)).toStdString(), number};
}

std::string Destination::text() const {
    return cat(user, user.empty() ? "" : "@", contains(host, ":") ? cat('[', host, ']') : host,
               port == 0 ? "" : cat(':', port));
}

std::vector<std::string> Destination::arguments() const {
    std::vector<std::string> words;
    if (!user.empty()) {
        words.insert(words.end(), {"-l", user});
    }
    if (port != 0) {
        words.insert(words.end(), {"-p", cat(port)});
    }
    words.insert(words.end(), {"--", host});
    return words;
}

} // namespace qs::ssh
