#include "views/dialogs/source_dialog.h"

#include "base/text.h"
#include "views/dialogs/dialog.h"
#include "views/widgets/file_field.h"

#include <QFormLayout>

namespace qs {
namespace {

/// A prefix can be empty, which is not the same as unknown.
constexpr std::string_view emptyPrefix = "\"\"";

std::string prefixText(const std::optional<std::string>& prefix) {
    return prefix == "" ? std::string(emptyPrefix) : prefix.value_or("");
}

std::optional<std::string> prefixFrom(const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(text == emptyPrefix ? "" : text);
}

} // namespace

void editSourceSettings(QWidget* parent, const SourceRequest& request,
                        const std::function<void(const SourceRequest&)>& accepted) {
    auto* dialog = new Dialog(parent, u"sourceDialog"_qs, u"Source settings"_qs, u"Reopen"_qs);
    dialog->addParagraph(
        "The .env file gives the key for encrypted jobs, retry_after, the default queue and the time zone. "
        "Only its path is remembered. Leave a field empty to have it worked out.");
    auto* form = new QFormLayout;
    form->setHorizontalSpacing(16);
    form->setVerticalSpacing(8);
    const auto add = [&](const QString& title, const std::string& text, const QString& hint,
                         QLineEdit* field = nullptr) {
        field = field ? field : new QLineEdit;
        field->setText(toQString(text));
        field->setPlaceholderText(hint);
        form->addRow(title, field);
        return [field] { return field->text().trimmed().toStdString(); };
    };
    const auto envFile =
        add(u".env file"_qs, request.envFile, u"None"_qs,
            makeFileField(u"envFile"_qs, u"Laravel settings"_qs, u"Settings (.env* *.env);;All files (*)"_qs));
    const auto connection = add(u"Queue connection"_qs, request.connection, u"database"_qs);
    const auto version =
        add(u"Laravel version"_qs, request.laravelVersion, u"Such as 10 or 12; needed to take locks"_qs);
    const auto cachePrefix =
        add(u"Cache prefix"_qs, prefixText(request.cachePrefix), uR"(Needed to take locks; "" for none)"_qs);
    const auto tablePrefix =
        add(u"Table prefix"_qs, prefixText(request.tablePrefix), u"Needed if there are several sets of tables"_qs);
    dialog->body().addLayout(form);
    dialog->setMinimumWidth(540);
    QObject::connect(dialog, &QDialog::accepted, parent, [=] {
        accepted({request.location, envFile(), connection(), version(), prefixFrom(cachePrefix()),
                  prefixFrom(tablePrefix()), request.now});
    });
    dialog->open();
}

} // namespace qs
