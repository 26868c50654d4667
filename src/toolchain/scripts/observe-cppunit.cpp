// Preloaded into a program that links CppUnit as a shared library. Every runner runs a case through TestCase::run.
#include <cppunit/Exception.h>
#include <cppunit/TestCase.h>
#include <cppunit/TestFailure.h>
#include <cppunit/TestListener.h>
#include <cppunit/TestResult.h>
#include "case-events.h"

namespace {
bool inCase;

struct Listener : CppUnit::TestListener {
  CppUnit::TestResult *result;
  explicit Listener(CppUnit::TestResult *result) : result(result) {
    result->addListener(this);
    inCase = true;
  }
  ~Listener() {
    result->removeListener(this);
    inCase = false;
  }
  void addFailure(const CppUnit::TestFailure &failure) {
    const CppUnit::SourceLine place = failure.sourceLine();
    record("failure", place.fileName().c_str(), place.lineNumber(), failure.thrownException()->what());
  }
};
}

void CppUnit::TestCase::run(TestResult *result) {
  static const auto original = reinterpret_cast<void (*)(TestCase *, TestResult *)>(
      dlsym(RTLD_NEXT, "_ZN7CppUnit8TestCase3runEPNS_10TestResultE"));
  // A case may run others as the thing under test, and expect them to fail.
  if (inCase) return original(this, result);
  if (!start(getName().c_str(), "", 0)) return;
  Listener listener(result);
  original(this, result);
  record("end", "", 0, "");
}
