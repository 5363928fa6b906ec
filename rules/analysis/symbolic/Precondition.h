#pragma once

#include "analysis/symbolic/Terms.h"

namespace jvmlayout {

/// A requirement of an instruction on the state before it. One that depends on the caller is stored
/// in the summary, and the caller's checkers check it at the call site.
struct Precondition {
  enum Kind : uint8_t {
    // These have no subject.
    NoException,
    NoCriticalRegion,
    /// The program terminates here.
    NoFailedLookup,
    OpenFrame,
    /// The thread has a Java frame, so FindClass uses the calling class's loader.
    JavaFrame,
    /// The thread ends here, so it must not be attached.
    DetachedThread,

    OwnEnvironment,
    /// `detail` is the position of the argument.
    LiveReference,
    StrongReference,
    NotNull,
    Deletable,
    /// The subject is dereferenced. For `UnmovedObject`, that happens after a JNI call.
    ValidPointer,
    UnmovedObject,
    /// `other` is the array or the string.
    Releasable,
    HeldMonitor,
    /// An event: the subject escapes. `detail` is the `EscapeKind`.
    Escaped,
    /// An event: the code compares the subject with null or with a status code.
    Tested,
  };
  /// Ordered by what the receiver can do with the value. After `Container` and `Untracked`, an
  /// untracked copy exists. An `Owner` takes ownership: Java, a static variable or a thread.
  enum EscapeKind : uint8_t {
    Library,
    UnknownCallee,
    UnknownJniCallee,
    Container,
    Untracked,
    Owner
  };

  Kind kind = NoException;
  TermId subject = 0;
  Bdd when = true;
  TraceId trace = 0;
  uint8_t detail = 0;
  TermId other = 0;
  bool isOnOtherThread = false;
  /// Set for `Checker::checkPrecondition`: the guard of `subject` in its value set, and `when`
  /// before its conjunction with that guard.
  Bdd isSubject, forAnySubject;

  /// Whether checkers also receive it on paths where the callee does not reach the instruction.
  bool appliesOnUnreachedPaths() const { return kind == Deletable; }
  /// If true, `subject` is the base pointer of the accessed address.
  bool isMemoryAccess() const { return kind == ValidPointer || kind == UnmovedObject; }
  /// Whether it matters only for a subject that has a state trait, here or possibly in a caller.
  bool requiresTrackedSubject() const {
    return llvm::is_contained({LiveReference, StrongReference, ValidPointer, Escaped, Tested},
                              kind);
  }
  /// Whether each call must be checked separately, as the first on a path does not subsume the
  /// rest.
  bool isPerCallSite() const {
    return kind == Deletable || kind == Releasable || kind == JavaFrame;
  }
};

} // namespace jvmlayout
