#pragma once

/// All that Queuescope asks of Linux beyond POSIX. A port to another Unix starts here.
namespace qs::os {

/// In a child, before it runs its program: has it killed when the thread that started it ends, even by SIGKILL.
void dieWithParent();

/// A file with no name, which a program gets only if it is handed the descriptor. Negative on failure.
int openAnonymousFile();

/// Has large blocks go back to the system when they are freed. Otherwise each thread keeps the most it ever used.
void returnLargeBlocks();

} // namespace qs::os
