#include "views/dialogs/dispatch_dialog.h"

#include "actions/dispatch.h"
#include "base/files.h"
#include "base/text.h"
#include "views/theme.h"

#include <QButtonGroup>
#include <QPlainTextEdit>
#include <QShortcut>

namespace qs {

DispatchDialog::DispatchDialog(QWidget* parent, Session& session, const WorkerSetup& setup,
                               std::function<void(const std::vector<Dispatched>&)> dispatched)
    : Dialog(parent, u"dispatchDialog"_qs, u"Dispatch"_qs, u"Dispatch"_qs),
      m_session(session),
      m_handlersFile(setup.handlersFile),
      m_dispatched(std::move(dispatched)),
      m_editor(new QPlainTextEdit),
      m_strict(new Switch(u"strict"_qs, u"Strict"_qs)),
      m_error(makeWrappingLabel({}, TextRole::Error)) {
    m_editor->setObjectName(u"editor"_qs);
    m_editor->setAccessibleName(u"Description"_qs);
    m_editor->setFont(monospaceFont());
    m_editor->setTabChangesFocus(true);
    m_error->setObjectName(u"error"_qs);
    m_strict->setChecked(setup.native.strict);
    m_strict->setToolTip(u"Refuse anything that would hold a serialized object"_qs);

    auto* templates = new QButtonGroup(this);
    auto* row = makeLayout<QHBoxLayout>(nullptr, {}, 4, {makeLabel(u"Start from"_qs, TextRole::Muted)});
    row->addSpacing(4);
    for (const QString& title : {u"Job"_qs, u"Chain"_qs, u"Batch"_qs, u"Callable"_qs}) {
        QPushButton* chip = makeButton(u"template"_qs + title, title, {}, ButtonRole::Chip);
        chip->setCheckable(true);
        templates->addButton(chip);
        row->addWidget(chip);
        connect(chip, &QPushButton::clicked, this, [this, title] {
            // As an edit, so that Undo brings back what was typed.
            m_editor->selectAll();
            m_editor->insertPlainText(
                toQString(readInput(cat(":/templates/", title.toLower().toStdString(), ".json"))));
            m_error->hide();
        });
    }
    row->addStretch(1);
    row->addWidget(m_strict);
    addParagraph(cat("Puts work on the queues of ", session.opened().source.name, ". All of it is queued, or none."));
    body().addLayout(row);
    body().addWidget(m_editor, 1);
    body().addWidget(m_error);
    templates->buttons().front()->click();
    confirmButton().setToolTip(u"Ctrl+Return"_qs);
    connect(new QShortcut(Qt::CTRL | Qt::Key_Return, this), &QShortcut::activated, &confirmButton(),
            &QPushButton::click);
    m_editor->setFocus();
    resize(760, 520);
}

void DispatchDialog::confirm() {
    confirmButton().setEnabled(false);
    m_ticket = m_session.write(
        [history = m_session.history(), builtIn = m_session.opened().builtInHandlers, file = m_handlersFile,
         request = DispatchRequest{m_editor->toPlainText().toStdString(), "The description", m_strict->isChecked()}](
            Background::Context& context) {
            auto receipts = dispatchDescribed(context.workspace(), loadHandlers(builtIn, file).classes, request);
            noteDispatch(history, receipts);
            return receipts;
        },
        [this](const std::vector<Dispatched>& receipts) {
            m_dispatched(receipts);
            accept();
        },
        [this](const Error& error) {
            m_error->setText(displayText(error.withAdvice()));
            m_error->show();
            confirmButton().setEnabled(true);
        });
}

} // namespace qs
