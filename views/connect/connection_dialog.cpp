#include "views/connect/connection_dialog.h"

#include "base/text.h"
#include "connections/secrets.h"
#include "project/trouble.h"
#include "views/connect/source_look.h"
#include "views/connect/window_prompter.h"
#include "views/dialogs/source_dialog.h"
#include "views/theme.h"

#include <QComboBox>
#include <QDir>
#include <QFormLayout>
#include <QLineEdit>

namespace qs {
namespace {

std::string typedIn(const QLineEdit* field) {
    return field->text().trimmed().toStdString();
}

} // namespace

ConnectionDialog::ConnectionDialog(QWidget* parent, SourceOpener opener, SourceRequest request, Handler done)
    : Dialog(parent, u"connectionDialog"_qs, request.saved.id.empty() ? u"Connect"_qs : u"Edit the connection"_qs, {}),
      m_opener(std::move(opener)),
      m_request(std::move(request)),
      m_done(std::move(done)),
      m_form(new QFormLayout),
      m_colour(new QComboBox),
      m_usePhp(new Switch(u"usePhp"_qs, u"Run the project's PHP, as artisan does, to learn its settings"_qs)),
      m_readOnly(new Switch(u"readOnly"_qs, u"Read-only: refuse every change"_qs)),
      m_test(makeButton(u"test"_qs, u"Test connection"_qs)),
      m_forget(makeButton(u"forget"_qs, u"Forget the secrets"_qs)),
      m_outcomeIcon(new QLabel),
      m_outcome(makeWrappingLabel({}, TextRole::Body)) {
    setMinimumWidth(fontMetrics().horizontalAdvance(u'0') * 82);
    addParagraph("A URL (mysql, pgsql, redis, beanstalkd or sqs), a project's folder or an SQLite file. With an SSH "
                 "host, write the URL or the folder as that host sees it.");
    m_form->setHorizontalSpacing(16);
    m_form->setVerticalSpacing(8);
    body().addLayout(m_form);
    const SshLocation location = SshLocation::of(m_request.location);
    m_source = addField(u"Source"_qs, location.target, u"mysql://user@host/database, or /var/www/shop"_qs);
    m_ssh = addField(u"SSH host"_qs, location.host, u"Optional: user@host, or a name from ~/.ssh/config"_qs);
    m_password = addField(u"Password"_qs, m_request.password, {});
    m_key = addField(u"APP_KEY"_qs, m_request.appKey, {});
    m_usePhp->setChecked(m_request.usePhp);
    m_form->addRow(QString(), m_usePhp);
    m_php = addField(u"PHP command"_qs, m_request.phpCommand, u"php, or such as ./vendor/bin/sail php"_qs);
    addNameAndColour();
    m_readOnly->setChecked(m_request.readOnly);
    m_form->addRow(QString(), m_readOnly);
    addButtons();
    for (QLineEdit* secret : {m_password, m_key}) {
        secret->setEchoMode(QLineEdit::Password);
    }
    connect(m_source, &QLineEdit::editingFinished, this, &ConnectionDialog::movePasswordOutOfUrl);
    connect(m_usePhp, &Switch::toggled, this, &ConnectionDialog::followFields);
    movePasswordOutOfUrl();
    followFields();
    (m_request.location.empty() ? m_source : m_name)->setFocus();
}

QLineEdit* ConnectionDialog::addField(const QString& title, const std::string& text, const QString& hint) {
    auto* field = new QLineEdit(toQString(text));
    field->setObjectName(title);
    field->setPlaceholderText(hint);
    m_form->addRow(title, field);
    connect(field, &QLineEdit::textEdited, this, &ConnectionDialog::followFields);
    return field;
}

void ConnectionDialog::addNameAndColour() {
    m_name = addField(u"Name"_qs, m_request.saved.name,
                      m_request.saved.id.empty() ? u"Give it one to save the connection"_qs : QString());
    m_colour->setObjectName(u"colour"_qs);
    m_colour->addItem(u"None"_qs);
    for (const std::string_view colour : connectionColours) {
        const QString name = toQString(colour);
        m_colour->addItem(dotIcon(connectionColour(colour)), name.front().toUpper() + name.mid(1), name);
    }
    m_colour->setCurrentIndex(std::max(0, m_colour->findData(toQString(m_request.saved.colour))));
    m_colour->setFixedWidth(fontMetrics().horizontalAdvance(u'0') * 18);
    m_form->addRow(u"Colour"_qs, m_colour);
}

void ConnectionDialog::addButtons() {
    QPushButton* more = makeButton(u"moreSettings"_qs, u"More settings…"_qs);
    m_form->addRow(QString(), makeLayout<QHBoxLayout>(nullptr, {0, 4, 0, 0}, 8, {m_test, more, m_forget, nullptr}));
    m_outcome->setObjectName(u"outcome"_qs);
    m_outcome->setAlignment(Qt::AlignTop);
    m_outcomeIcon->setAlignment(Qt::AlignTop);
    auto* row = makeLayout<QHBoxLayout>(nullptr, {0, 4, 0, 0}, 8, {m_outcomeIcon, m_outcome});
    row->setStretch(1, 1);
    body().addLayout(row, 1);
    connect(m_test, &QPushButton::clicked, this, [this] { attempt([this] { test(); }); });
    connect(m_forget, &QPushButton::clicked, this, [this] {
        m_request.withheld.clear();
        followFields();
    });
    connect(more, &QPushButton::clicked, this, [this] {
        attempt(
            [this] { editMoreSettings(this, draft(), [this](const SourceRequest& edited) { m_request = edited; }); });
    });
}

SshLocation ConnectionDialog::typedLocation() const {
    SshLocation location{typedIn(m_ssh), typedIn(m_source)};
    if (location.host.empty() && location.target.starts_with("~/")) {
        location.target.replace(0, 1, QDir::homePath().toStdString());
    }
    return location;
}

SourceRequest ConnectionDialog::draft() const {
    SourceRequest request = m_request;
    request.location = typedLocation().joined();
    requireWellFormed(request.location);
    request.password = m_password->isHidden() ? "" : m_password->text().toStdString();
    request.appKey = m_key->isHidden() ? "" : typedIn(m_key);
    if (isProject(request.location)) {
        request.withheld.erase("password");
    }
    request.usePhp = m_usePhp->isChecked();
    request.phpCommand = request.usePhp ? typedIn(m_php) : "";
    request.readOnly = m_readOnly->isChecked();
    request.saved.name = typedIn(m_name);
    request.saved.colour = m_colour->currentData().toString().toStdString();
    return request;
}

void ConnectionDialog::followFields() {
    const std::string source = typedLocation().target;
    const bool isPath = source.starts_with('/') || source.starts_with('~');
    const bool project = isRemoteProject(source) || (typedIn(m_ssh).empty() ? isProjectFolder(source) : isPath);
    m_form->setRowVisible(m_password, !project);
    m_form->setRowVisible(m_key, !project);
    m_form->setRowVisible(m_usePhp, project);
    m_form->setRowVisible(m_php, project);
    m_php->setEnabled(m_usePhp->isChecked());
    const bool isSaved = !m_request.saved.id.empty();
    const bool isNamed = !typedIn(m_name).empty();
    const auto hint = [&](const char* secret, const QString& purpose) {
        return isSaved && m_request.withheld.contains(secret)
                   ? u"Unchanged"_qs
                   : purpose + (isNamed ? u"; kept in the system's keychain"_qs : u"; not saved"_qs);
    };
    m_password->setPlaceholderText(hint("password", u"If the server needs one"_qs));
    m_key->setPlaceholderText(hint("key", u"Optional, for encrypted jobs"_qs));
    m_forget->setVisible(isSaved && !m_request.withheld.empty());
    m_test->setEnabled(!source.empty() && !m_saving);
    confirmButton().setText(isSaved ? u"Save"_qs : isNamed ? u"Save and connect"_qs : u"Connect"_qs);
    confirmButton().setEnabled(m_test->isEnabled() && (isNamed || !isSaved));
}

void ConnectionDialog::movePasswordOutOfUrl() {
    SourceRequest request{.location = typedIn(m_source)};
    if (!isUrl(request.location) || !troubleWith([&] { requireWellFormed(request.location); }).empty()) {
        return;
    }
    for (const auto& [name, secret] : withholdSecrets(request)) {
        supplySecret(request, name, secret);
    }
    if (!request.password.empty()) {
        m_source->setText(toQString(request.location));
        m_password->setText(toQString(request.password));
    }
}

void ConnectionDialog::test() {
    SourceRequest request = draft();
    request.ask = prompterOver(this);
    report(Tone::Muted, "Connecting…");
    m_working = m_background.run(
        [opener = m_opener, request](Background::Context& context) {
            const ResolvedSource source = opener(request, context.stop()).source;
            return std::pair(describeAnswer(source, context.stop()), join(source.notices, "\n"));
        },
        [this](const std::pair<std::string, std::string>& found) {
            const auto& [answer, notices] = found;
            report(notices.empty() ? Tone::Good : Tone::Warning, cat(answer, notices.empty() ? "" : "\n", notices));
        },
        [this](const Error& error) { report(Tone::Bad, error.withAdvice()); });
}

void ConnectionDialog::confirm() {
    const auto finish = [this](const SaveResult& result) {
        accept();
        m_done(result);
    };
    attempt([&] {
        const SourceRequest request = draft();
        if (request.saved.name.empty()) {
            finish({request});
            return;
        }
        m_saving = true;
        followFields();
        m_working = m_background.run(
            [request](Background::Context& context) { return saveConnection(request, context.stop()); }, finish,
            [this](const Error& error) {
                m_saving = false;
                followFields();
                report(Tone::Bad, error.withAdvice());
            });
    });
}

void ConnectionDialog::attempt(const std::function<void()>& step) {
    if (const std::string trouble = troubleWith(step); !trouble.empty()) {
        report(Tone::Bad, trouble);
    }
}

void ConnectionDialog::report(Tone tone, const std::string& text) {
    const QString icon = tone == Tone::Good ? u"check"_qs : tone == Tone::Muted ? u"clock"_qs : u"warning"_qs;
    m_outcomeIcon->setPixmap(themedIcon(icon, tone).pixmap(16, 16));
    m_outcome->setText(toQString(printable(shortened(text, 600), Lines::Keep)));
    layout()->activate();
    resize(width(), std::max(height(), heightForWidth(width())));
}

} // namespace qs
