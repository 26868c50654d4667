# The short texts that the orchestrator sends to a model, as Mustache templates.

# Descriptions of the tools that the orchestrator answers itself.
SubmitReproduction: >-
  Ends your work with a test that fails now, for the issue's reason, and exits 0 once the issue is fixed. To submit the
  test that you last gave to TraceReproduction, leave out `files` and `command`. The test is checked again, and is sent
  back if it is no reproduction.
SubmitLocations: Ends your work, with the functions or classes that the fix must change or needs to see, likeliest first.
SubmitPatch: Ends your work; your edits are the patch. `summary` gives the cause, the change, and why any test's expectation changed.
SubmitTests: Ends your work, with tests that exit 0 on a right fix. The list may be empty.
SubmitVote: Ends your work, with the number of the best candidate as it was shown, and why it beats the others.
SubmitPullRequest: >-
  Ends your work with the commit message. Your edits are the regression test: they are built and run with and without the
  fix, and are sent back unless a test fails without it and passes with it.
GiveUp: Ends your work with no result. Use it when the task can't be done here, rather than submit something that you believe is wrong.
RunReproduction: Runs the reproduction on your edits, and shows what it prints.
RankByTrace: >-
  Lists the functions that the reproduction executes on the unpatched code, the most suspect first. It builds the project
  again with coverage, which can take minutes, so ask only when reading the code has not led you to the fault.
Workspace: Shows the diff of your edits so far (`diff`), or makes a file that a command created part of that diff (`add`).

# Edit formats.
search-replace: |
  Write edits as search and replace blocks, in ApplyPatch's `patch`. Copy the SEARCH lines from the file exactly,
  without line numbers, and take enough of them to match in one place only.

  path/to/file.cc
  <<<<<<< SEARCH
  the old lines
  =======
  the new lines
  >>>>>>> REPLACE
unified-diff: |
  Write edits as a unified diff, in ApplyPatch's `patch`, with `--- a/path` and `+++ b/path` headers and three lines
  of context copied exactly from the file.
edit-file: |
  Write edits in the edit_file form, in ApplyPatch's `patch`. Write out each changed stretch as it should read,
  between one or two unchanged lines that occur nowhere else in the file, and stand a comment for all the rest.

  edit_file: path/to/file.cc
  ```cpp
  // ... existing code ...
  an unchanged line
  the new lines
  an unchanged line
  // ... existing code ...
  ```

# The loop.
accepted: Accepted.
after-submit: Not run, because you had already submitted or given up.
cut-off: Your reply hit the limit on its length and was not acted on. Send a shorter one, such as one edit at a time.
empty-reply: (no reply)
few-turns: '[{{left}} turns are left. Finish what you are doing, and call {{submit}}.]'
last-turn: '[The next turn is your last. Call {{submit}} in it.]'
left-out: '[{{characters}} characters are left out here.]'
masked: '[This old output is hidden to save room. Make the call again if you still need it.]'
no-call: Nobody reads plain replies. Go on with a tool call, or call {{submit}} if you have finished{{#mayGiveUp}}, or GiveUp if you can't{{/mayGiveUp}}.
not-json: The arguments of {{name}} are not a JSON object. Send the call again, with quotes and newlines in strings escaped.
repeating: '[You have made these very calls before, and nothing has changed since. Try something else, or call {{submit}}.]'
unknown-tool: 'There is no tool "{{name}}". The tools are: {{tools}}.'
wrong-arguments: 'Wrong arguments for {{name}}: {{faults}}.'

# Submissions that are sent back.
no-reproduction: |
  Not accepted. {{reason}}
  {{output}}
nothing-tried: 'Not accepted: give `files` and `command`, since you have tried no test with TraceReproduction.'
no-regression-test: |
  Not accepted. {{reason}}

  Mend the test and submit again. If no test of this bug can work in this project's suite, submit with `noTest`.
formatted: Your changed lines were reformatted with the project's .clang-format, so read them again before you edit them.
no-such-place: 'Not accepted: {{file}}:{{line}} could not be read. {{text}}'
no-such-candidate: 'Not accepted: the numbers run from 0 to {{last}}.'
no-op: Not accepted, because your edits change no code. Make the fix with ApplyPatch, or call GiveUp.
does-not-apply: |
  Not accepted, because the diff of your edits does not apply to the repository.
  {{reason}}
does-not-build: |
  Not accepted, because the project does not build with your edits.
  {{reason}}
still-fails: |
  Not accepted, because the reproduction still fails.
  {{reason}}

  Mend your code. If you are sure that the reproduction asks for something that the issue does not, submit again
  unchanged and say so in the summary.
regresses: |
  Not accepted, because tests that passed before your edits no longer do.
  {{#failures}}
  - {{name}} ({{program}}): {{status}}. {{message}}
  {{/failures}}
  {{#more}}
  - and {{more}} more.
  {{/more}}
  {{^failures}}
  {{reason}}
  {{/failures}}

  Read each one. If it guards behaviour that the issue leaves alone, mend your code. If it asserts the very behaviour
  that the issue calls wrong, change what it expects and say why in the summary. Never delete, skip or weaken a test.
uncompiled: |
  Not accepted, because the project's build never compiled {{places}}, so its tests have not seen your change.

  If they compile a generated or amalgamated copy, regenerate that with the project's own script, or make the same
  edit in it. If an #if leaves the lines out, see whether the branch that is built has the fault too. If no build
  here can reach this code, submit again unchanged.

# Results of the orchestrator's own tools.
reproduction-passes: |
  The reproduction passes.
  {{output}}
reproduction-fails: |
  The reproduction fails.
  {{output}}
trace-ranking: |
  {{#functions}}
  - {{qualifiedName}}, {{file}}:{{line}}-{{endLine}}: {{evidence}}
  {{/functions}}
  {{^functions}}
  The trace points to no function of the project.
  {{/functions}}
  {{#notes}}
  Note: {{.}}
  {{/notes}}

# What became of an earlier candidate, by its status.
failed-no-op: It changed no code.
failed-does-not-apply: Its diff did not apply.
failed-does-not-build: The project did not build with it.
failed-still-fails: The reproduction still failed with it.
failed-regresses: It broke tests that passed before.
