#include "views/dialogs/duration_field.h"

#include "base/duration.h"
#include "base/text.h"
#include "base/words.h"

namespace qs {

std::optional<Seconds> durationIn(const QLineEdit& field) {
    return parseDuration(field.text().toStdString());
}

QLineEdit* addDurationField(Dialog& dialog, const QString& suggestion) {
    auto* field = new QLineEdit;
    field->setObjectName(u"duration"_qs);
    field->setAccessibleName(u"Length of time"_qs);
    field->setFixedWidth(field->fontMetrics().horizontalAdvance(u'0') * 14);
    QLabel* reading = makeLabel({}, TextRole::Muted);
    QObject::connect(field, &QLineEdit::textChanged, reading, [field, reading] {
        const auto seconds = durationIn(*field);
        reading->setText(seconds ? toQString(words::span(*seconds)) : u"Write 90s, 15m, 2h or 7d"_qs);
    });
    field->setText(suggestion);
    field->selectAll();
    dialog.body().addLayout(makeLayout<QHBoxLayout>(nullptr, {}, 10, {field, reading, nullptr}));
    return field;
}

} // namespace qs
