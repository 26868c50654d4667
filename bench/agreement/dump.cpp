// Prints what libclang sees in one translation unit, as a JSON object on each line.
// Usage: dump COMPILER-ARGUMENTS...   Files under the working folder must be named by relative paths.
#include <clang-c/Index.h>

#include <iomanip>
#include <iostream>
#include <string>

namespace {

std::string text(CXString owned) {
  const char* characters = clang_getCString(owned);
  std::string copy = characters ? characters : "";
  clang_disposeString(owned);
  return copy;
}

struct Place {
  std::string file;
  unsigned line = 0, column = 0;

  // A macro's argument is placed where it is written, and its body where the macro is used.
  explicit Place(CXSourceLocation location) {
    CXFile handle;
    clang_getFileLocation(location, &handle, &line, &column, nullptr);
    file = text(clang_getFileName(handle));
  }
  explicit Place(CXCursor cursor) : Place(clang_getCursorLocation(cursor)) {}
  bool inPackage() const { return !file.empty() && file[0] != '/'; }
};

std::ostream& operator<<(std::ostream& out, const Place& place) {
  return out << "\"file\":" << std::quoted(place.file) << ",\"line\":" << place.line << ",\"column\":" << place.column;
}

unsigned lastLine(CXSourceRange range) { return Place(clang_getRangeEnd(range)).line; }

// The name of a class template's constructor is spelled with the template's parameters.
std::string nameOf(CXCursor cursor) {
  std::string name = text(clang_getCursorSpelling(cursor));
  return name.rfind("operator", 0) == 0 ? name : name.substr(0, name.find('<'));
}

bool isTransparent(CXCursor scope) {
  return scope.kind == CXCursor_LinkageSpec || scope.kind == CXCursor_UnexposedDecl ||
         clang_Cursor_isAnonymous(scope) || clang_Cursor_isInlineNamespace(scope);
}

std::string qualifiedNameOf(CXCursor cursor) {
  std::string name = nameOf(cursor);
  while (clang_isDeclaration((cursor = clang_getCursorSemanticParent(cursor)).kind))
    if (!isTransparent(cursor)) name = nameOf(cursor) + "::" + name;
  return name;
}

std::string kindOf(CXCursor cursor) {
  CXCursorKind templated = clang_getTemplateCursorKind(cursor);
  return text(clang_getCursorKindSpelling(templated == CXCursor_NoDeclFound ? cursor.kind : templated));
}

void printRelation(const char* record, CXCursor from, CXCursor to) {
  if (!Place(to).inPackage() || to.kind == CXCursor_TemplateTemplateParameter) return;
  std::cout << "{\"record\":\"" << record << "\"," << Place(from)
            << ",\"qualifiedName\":" << std::quoted(qualifiedNameOf(from))
            << ",\"to\":" << std::quoted(qualifiedNameOf(to)) << "}\n";
}

// Function bodies are statements, so local declarations are not reached.
CXChildVisitResult printDeclaration(CXCursor cursor, CXCursor parent, CXClientData) {
  if (!Place(cursor).inPackage()) return CXChildVisit_Continue;
  if (cursor.kind == CXCursor_CXXBaseSpecifier)
    printRelation("base", parent, clang_getTypeDeclaration(clang_getCanonicalType(clang_getCursorType(cursor))));
  if (!clang_isDeclaration(cursor.kind)) return CXChildVisit_Continue;
  if (!clang_Cursor_isAnonymous(cursor))
    std::cout << "{\"record\":\"declaration\"," << Place(cursor) << ",\"kind\":\"" << kindOf(cursor)
              << "\",\"name\":" << std::quoted(nameOf(cursor))
              << ",\"qualifiedName\":" << std::quoted(qualifiedNameOf(cursor))
              << ",\"usr\":" << std::quoted(text(clang_getCursorUSR(clang_getCanonicalCursor(cursor))))
              << ",\"endLine\":" << lastLine(clang_getCursorExtent(cursor))
              << ",\"isDefinition\":" << bool(clang_isCursorDefinition(cursor)) << "}\n";
  CXCursor* overridden;
  unsigned count;
  clang_getOverriddenCursors(cursor, &overridden, &count);
  for (unsigned index = 0; index < count; ++index) printRelation("override", cursor, overridden[index]);
  clang_disposeOverriddenCursors(overridden);
  return CXChildVisit_Recurse;
}

// For a name that depends on a template parameter, the indexer reports every declaration that it might mean.
bool isUnresolved(CXCursor reference) {
  return clang_isExpression(reference.kind) && !clang_isDeclaration(clang_getCursorReferenced(reference).kind);
}

// A lambda's class is anonymous, and does not count.
bool isMethodOfLocalClass(CXCursor scope) {
  CXCursor owner = clang_getCursorSemanticParent(scope);
  return !clang_Cursor_isAnonymous(owner) &&
         clang_getCursorType(clang_getCursorSemanticParent(owner)).kind == CXType_FunctionProto;
}

void printReference(CXClientData record, const CXIdxEntityRefInfo* reference) {
  Place place(clang_indexLoc_getCXSourceLocation(reference->loc));
  if (!place.inPackage() || isUnresolved(reference->cursor)) return;
  CXCursor target = reference->referencedEntity->cursor;
  // `Widget(1)` spells the name of the class.
  if (reference->referencedEntity->kind == CXIdxEntity_CXXConstructor) target = clang_getCursorSemanticParent(target);
  std::cout << "{\"record\":\"" << static_cast<const char*>(record) << "\"," << place
            << ",\"name\":" << std::quoted(nameOf(target)) << ",\"target\":{" << Place(target)
            << "},\"isCall\":" << bool(reference->role & CXSymbolRole_Call)
            << ",\"isInLocalClass\":" << isMethodOfLocalClass(reference->container->cursor)
            << ",\"isWrite\":" << bool(reference->role & CXSymbolRole_Write) << "}\n";
}

void printReferences(CXIndex index, CXTranslationUnit unit, std::string record, unsigned options) {
  IndexerCallbacks callbacks{};
  callbacks.indexEntityReference = printReference;
  clang_indexTranslationUnit(clang_IndexAction_create(index), record.data(), &callbacks, sizeof callbacks,
                             options | CXIndexOpt_IndexFunctionLocalSymbols, unit);
}

void printSkippedRanges(CXTranslationUnit unit) {
  CXSourceRangeList* skipped = clang_getAllSkippedRanges(unit);
  for (unsigned index = 0; index < skipped->count; ++index) {
    Place start(clang_getRangeStart(skipped->ranges[index]));
    if (start.inPackage())
      std::cout << "{\"record\":\"skipped\"," << start << ",\"endLine\":" << lastLine(skipped->ranges[index]) << "}\n";
  }
}

bool hasErrors(CXTranslationUnit unit) {
  for (unsigned index = 0; index < clang_getNumDiagnostics(unit); ++index)
    if (clang_getDiagnosticSeverity(clang_getDiagnostic(unit, index)) >= CXDiagnostic_Error) return true;
  return false;
}

}  // namespace

int main(int count, char** arguments) {
  CXIndex index = clang_createIndex(0, /*displayDiagnostics=*/1);
  CXTranslationUnit unit = clang_parseTranslationUnit(index, nullptr, arguments + 1, count - 1, nullptr, 0,
                                                      CXTranslationUnit_DetailedPreprocessingRecord);
  if (!unit || hasErrors(unit)) return 1;
  std::cout << std::boolalpha;
  clang_visitChildren(clang_getTranslationUnitCursor(unit), printDeclaration, nullptr);
  printSkippedRanges(unit);
  printReferences(index, unit, "reference", CXIndexOpt_None);
  printReferences(index, unit, "instantiated", CXIndexOpt_IndexImplicitTemplateInstantiations);
}
