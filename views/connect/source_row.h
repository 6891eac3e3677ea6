#pragma once

#include "project/source_request.h"

#include <QAbstractButton>

namespace qs {

/// A source on the welcome page: its name, with its location below.
class SourceRow : public QAbstractButton {
public:
    explicit SourceRow(const SourceRequest& request);

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QString m_location;
    bool m_readOnly;
};

} // namespace qs
