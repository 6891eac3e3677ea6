#include "views/inspect/bytes_view.h"

#include "base/text.h"
#include "base/words.h"
#include "views/theme.h"
#include "views/widgets/code_view.h"
#include "views/widgets/placeholder.h"

#include <QStackedWidget>

namespace qs {
namespace {

constexpr std::size_t pageBytes = 16'000;
constexpr std::size_t hexLineBytes = 8;

/// Pages of text break between characters.
std::size_t characterStart(std::string_view bytes, std::size_t at) {
    for (int back = 0; back < 3 && at > 0 && at < bytes.size() && (bytes[at] & 0xc0) == 0x80; ++back) {
        --at;
    }
    return std::min(at, bytes.size());
}

} // namespace

BytesView::BytesView()
    : m_command(makeButton(u"showCommand"_qs, u"Command"_qs, {}, ButtonRole::Chip)),
      m_hex(makeButton(u"showHex"_qs, u"Hex"_qs, {}, ButtonRole::Chip)),
      m_previous(makeButton(u"previousBytes"_qs, {}, u"back"_qs, ButtonRole::Quiet)),
      m_next(makeButton(u"nextBytes"_qs, {}, u"forward"_qs, ButtonRole::Quiet)),
      m_position(new ElidedLabel(scaledFont(0.9), Tone::Muted)),
      m_stack(new QStackedWidget),
      m_code(new CodeView(u"raw"_qs)) {
    m_command->setToolTip(u"The command as PHP gets it: unescaped and decrypted"_qs);
    m_code->setAccessibleName(u"Raw bytes"_qs);
    m_previous->setAccessibleName(u"Previous page"_qs);
    m_next->setAccessibleName(u"Next page"_qs);
    m_position->setObjectName(u"bytesPosition"_qs);
    m_stack->addWidget(m_code);
    m_stack->addWidget(new PlaceholderView(
        {u"conceal"_qs, u"It holds passwords or tokens"_qs, u"Reveal them, with the eye above, to see its bytes."_qs}));
    auto* layout = makeLayout<QVBoxLayout>(this, {}, 0);
    layout->addLayout(makeLayout<QHBoxLayout>(nullptr, {8, 8, 12, 0}, 4,
                                              {m_command, m_hex, nullptr, m_position, m_previous, m_next}));
    layout->addWidget(m_stack, 1);
    for (QPushButton* chip : {m_command, m_hex}) {
        chip->setCheckable(true);
    }
    connect(m_command, &QPushButton::clicked, this, &BytesView::showFirstPage);
    connect(m_hex, &QPushButton::clicked, this, [this] { showPage(m_page); });
    connect(m_previous, &QPushButton::clicked, this, [this] { showPage(m_page - 1); });
    connect(m_next, &QPushButton::clicked, this, [this] { showPage(m_page + 1); });
}

void BytesView::setInspection(std::shared_ptr<const Inspection> inspection) {
    m_inspection = std::move(inspection);
    const Recovered& recovered = m_inspection->recovered;
    m_command->setVisible(!recovered.commandBytes.empty());
    if (recovered.damage || recovered.commandBytes.empty()) {
        m_command->setChecked(recovered.damageIsInCommand);
    }
    m_stack->setCurrentIndex(m_inspection->masked ? 1 : 0);
    showFirstPage();
}

const std::string& BytesView::bytes() const {
    return m_command->isChecked() ? m_inspection->recovered.commandBytes : m_inspection->recovered.bytes;
}

std::optional<std::size_t> BytesView::damageOffset() const {
    const Recovered& recovered = m_inspection->recovered;
    if (!recovered.damage || recovered.damageIsInCommand != m_command->isChecked() || bytes().empty()) {
        return std::nullopt;
    }
    // Where it is cut short, the last byte is marked.
    return std::min(recovered.damage->offset, bytes().size() - 1);
}

void BytesView::showFirstPage() {
    showPage(damageOffset().value_or(0) / pageBytes);
}

void BytesView::showPage(std::size_t page) {
    const std::string_view all = bytes();
    const bool hex = m_hex->isChecked();
    const auto edge = [&](std::size_t at) { return hex ? std::min(at, all.size()) : characterStart(all, at); };
    const std::size_t start = edge(page * pageBytes);
    const std::string_view part = m_inspection->masked ? "" : all.substr(start, edge((page + 1) * pageBytes) - start);
    const std::size_t pages = (all.size() + pageBytes - 1) / pageBytes;
    m_page = page;
    m_position->setText(
        toQString(cat(words::size(all.size()), pages > 1 ? cat(", page ", page + 1, " of ", pages) : "")));
    m_previous->setVisible(pages > 1);
    m_next->setVisible(pages > 1);
    m_previous->setEnabled(page > 0);
    m_next->setEnabled(page + 1 < pages);

    const std::string text = hex ? hexDump(part, start, hexLineBytes) : std::string(part);
    std::optional<std::size_t> mark;
    if (const auto damage = damageOffset(); damage && *damage >= start && *damage - start < part.size()) {
        constexpr std::size_t addressWidth = 10;
        const std::size_t at = *damage - start;
        mark = hex ? hexDump(part.substr(0, at - (at % hexLineBytes)), start, hexLineBytes).size() + addressWidth +
                         (3 * (at % hexLineBytes))
                   : characterStart(part, at);
    }
    m_code->setLineWrapMode(hex ? QPlainTextEdit::NoWrap : QPlainTextEdit::WidgetWidth);
    m_code->setBytes(text, mark, hex ? 2 : 1);
}

} // namespace qs
