#include "views/dialogs/source_dialog.h"

#include "base/text.h"
#include "project/location.h"
#include "views/dialogs/dialog.h"
#include "views/theme.h"
#include "views/widgets/file_field.h"

#include <QFormLayout>
#include <QScrollArea>

namespace qs {
namespace {

/// A dialog whose fields edit a request.
class RequestDialog : public Dialog {
public:
    RequestDialog(QWidget* parent, const QString& name, const QString& heading, const QString& confirmText,
                  const std::string& introduction, SourceRequest request, const RequestHandler& handler)
        : Dialog(parent, name, heading, confirmText), m_request(std::move(request)), m_form(new QFormLayout) {
        addParagraph(introduction);
        m_form->setHorizontalSpacing(16);
        m_form->setVerticalSpacing(8);
        body().addLayout(m_form);
        setMinimumWidth(600);
        connect(this, &QDialog::accepted, parent, [this, handler] { handler(m_request); });
    }

    QLineEdit* addText(const QString& title, std::string SourceRequest::* member, const QString& hint,
                       QLineEdit* given = nullptr) {
        QLineEdit* field = addField(title, m_request.*member, hint, given);
        connect(field, &QLineEdit::textChanged, this, [this, member](const QString& text) {
            m_request.*member = (member == &SourceRequest::password ? text : text.trimmed()).toStdString();
        });
        return field;
    }

    /// A prefix can be empty, which is not the same as unknown.
    void addPrefix(const QString& title, std::optional<std::string> SourceRequest::* member, const QString& hint) {
        const std::string none = "\"\"";
        connect(addField(title, m_request.*member == "" ? none : (m_request.*member).value_or(""), hint, nullptr),
                &QLineEdit::textChanged, this, [this, member, none](const QString& edited) {
                    const std::string text = edited.trimmed().toStdString();
                    m_request.*member = text.empty() ? std::nullopt : std::optional(text == none ? "" : text);
                });
    }

    void addPassword() {
        addText(u"Password"_qs, &SourceRequest::password, u"Kept only until Queuescope closes"_qs)
            ->setEchoMode(QLineEdit::Password);
    }

    void addPhp() {
        auto* allowed = new Switch(u"usePhp"_qs, u"Run the project's PHP"_qs);
        allowed->setChecked(m_request.usePhp);
        m_form->addRow(QString(), allowed);
        QLineEdit* command =
            addText(u"PHP command"_qs, &SourceRequest::phpCommand, u"php, or such as ./vendor/bin/sail php"_qs);
        command->setEnabled(m_request.usePhp);
        connect(allowed, &Switch::toggled, this,
                [this, command](bool on) { command->setEnabled(m_request.usePhp = on); });
    }

    void addWhatIsWorkedOut() {
        const bool project = isProject(m_request.location);
        if (project) {
            addText(u"Database host"_qs, &SourceRequest::databaseHost,
                    u"Such as 127.0.0.1:3306, when it runs in a container"_qs);
        } else {
            addText(u".env file"_qs, &SourceRequest::envFile, u"For the key, retry_after and the time zone"_qs,
                    makeFileField({}, u"Laravel settings"_qs, u"Settings (.env* *.env);;All files (*)"_qs));
            addText(u"Laravel version"_qs, &SourceRequest::laravelVersion,
                    u"Such as 10 or 12; needed to take locks"_qs);
        }
        addText(u"Queue connection"_qs, &SourceRequest::connection,
                project ? u"Names in config/queue.php, with commas"_qs : u"Its name in config/queue.php"_qs);
        addPrefix(u"Cache prefix"_qs, &SourceRequest::cachePrefix, uR"(Needed to take locks; "" for none)"_qs);
        addPrefix(u"Table prefix"_qs, &SourceRequest::tablePrefix, u"Needed if there are several sets of tables"_qs);
    }

private:
    QLineEdit* addField(const QString& title, const std::string& text, const QString& hint, QLineEdit* given) {
        QLineEdit* field = given ? given : new QLineEdit;
        field->setObjectName(title);
        field->setText(toQString(text));
        field->setPlaceholderText(hint);
        m_form->addRow(title, field);
        return field;
    }

    SourceRequest m_request;
    QFormLayout* m_form;
};

QWidget* makeDetails(const ResolvedSource& source) {
    auto* list = new QWidget;
    auto* form = new QFormLayout(list);
    form->setContentsMargins(12, 4, 12, 4);
    form->setHorizontalSpacing(16);
    form->setVerticalSpacing(3);
    for (const auto* values : {&source.details, &source.assumed}) {
        for (const auto& [name, value] : *values) {
            auto* label = new ElidedLabel(scaledFont(1), values == &source.assumed ? Tone::Warning : Tone::Neutral,
                                          Qt::ElideMiddle);
            label->setText(displayText(values == &source.assumed ? value + " (assumed)" : value));
            label->setToolTip(plainTooltip(label->text()));
            form->addRow(makeLabel(displayText(name), TextRole::Muted), label);
        }
    }
    auto* scroller = new QScrollArea;
    scroller->setWidget(list);
    scroller->setWidgetResizable(true);
    scroller->setFixedHeight(list->fontMetrics().height() * 12);
    list->setAutoFillBackground(false);
    scroller->viewport()->setAutoFillBackground(false);
    return makeCard(u"In force now"_qs, scroller);
}

} // namespace

void editSourceSettings(QWidget* parent, const SourceRequest& request, const ResolvedSource* open,
                        const RequestHandler& accepted) {
    auto* dialog = new RequestDialog(parent, u"sourceDialog"_qs, u"Source settings"_qs, u"Reopen"_qs,
                                     cat("Leave a field empty to have it worked out.",
                                         request.saved.id.empty() ? "" : " The saved connection stays as it is."),
                                     request, accepted);
    if (isProject(request.location)) {
        dialog->addPhp();
    } else if (isUrl(request.location)) {
        dialog->addPassword();
    }
    dialog->addWhatIsWorkedOut();
    if (open) {
        dialog->body().addWidget(makeDetails(*open));
    }
    dialog->open();
}

void editMoreSettings(QWidget* parent, const SourceRequest& request, const RequestHandler& accepted) {
    auto* dialog = new RequestDialog(parent, u"moreDialog"_qs, u"More settings"_qs, u"Done"_qs,
                                     "Leave a field empty to have it worked out.", request, accepted);
    dialog->addWhatIsWorkedOut();
    dialog->open();
}

void askAboutPhp(QWidget* parent, const SourceRequest& request, const RequestHandler& accepted) {
    auto* dialog = new RequestDialog(
        parent, u"phpDialog"_qs, u"Run this project's PHP?"_qs, u"Open"_qs,
        cat("Queuescope can boot the application in ", storableLocation(request.location),
            " to learn its settings and to run its jobs. That runs its code, as artisan does. ",
            isRemoteProject(request.location) ? "A project on a server cannot be read otherwise."
                                              : "Otherwise it reads .env and assumes Laravel's defaults.",
            " You are asked once."),
        request, accepted);
    dialog->addPhp();
    dialog->open();
}

} // namespace qs
