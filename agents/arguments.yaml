# What the tools' arguments mean, as the orchestrator tells a role. The server's own list of tools says less, because a
# host's model pays for it on every turn of every conversation. `any` holds for each tool that has no entry of its own.
any:
  limit: How many items to list
  cursor: To read on, the cursor that the last result gave, with the other arguments unchanged
  file: A path from the top of the repository
  line: Counted from 1
  dryRun: Show the diff and change nothing
  standard: A C++ standard to build with, such as 20 or gnu++17. Changing it rebuilds everything
  options: Build options as NAME=VALUE, or compiler flags. Changing them rebuilds everything
  timeoutSeconds: When to stop the command
GetFunctionCalls:
  direction: What it calls, what calls it, or both
  depth: How many calls deep to follow
FindReferences:
  path: List only the uses in this file, folder or glob
  access: For a variable or field, list only the reads or only the writes
  declarations: Also list the symbol's own declarations
  overrides: Also list the uses of the methods that it overrides or that override it
ReadCode:
  startLine: The first line to show, counted from 1
  endLine: The last line to show
SearchText:
  pattern: The text to find on one line, taken literally unless `regex` is set
  regex: Take the pattern as a regular expression
  ignoreCase: Let upper and lower case match each other
ApplyPatch:
  patch: The edits as one text, in any of the formats named above
  edits: Instead of `patch`. Each replaces the one place in `file` that reads `search`, given without line numbers, or else a whole `symbol`. With `insert`, `replace` goes before or after that symbol
RunInSandbox:
  command: A bash script. It may have several lines, and here-documents
RunTests:
  timeoutSeconds: When to stop each test
SubmitReproduction:
  files: Written into a clean copy of the repository. With `append`, the content is added to the end of the project's file
  command: Runs in bash at the top of that copy
  summary: What is expected, what happens instead, and what triggers it
  standard: Only where the project's usual build leaves the faulty code out. A C++ standard, such as 20
  options: Only where the project's usual build leaves the faulty code out. Build options as NAME=VALUE, or compiler flags
SubmitLocations:
  locations: Each with its qualified `name`, its first and last line, and the `reason` why it matters
SubmitPatch:
  summary: The cause, then the change
  newFiles: The files that you created and that belong to the patch. Any other new file is left out
SubmitTests:
  tests: Each is the `files` to write into a clean copy, and a bash `command` that builds and runs them
SubmitVote:
  candidate: The number in its heading
  reason: Why it beats the others
SubmitPullRequest:
  subject: The commit's first line, of at most 72 characters
  body: The cause and the change, in lines of at most 72 characters
  noTest: Only if no regression test can work here. Say why; your edits are then dropped
GiveUp:
  reason: What you found out, and what stands in the way. The user reads this
Workspace:
  action: What to do
  file: For `add`, the file's path from the top of the repository
