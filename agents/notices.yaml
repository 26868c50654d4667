# The short texts that the orchestrator sends to a model, as Mustache templates.

# Descriptions of the tools that the orchestrator answers itself.
SubmitReproduction: >-
  Ends your work. `files` are written into a clean copy of the repository and `command` runs at its top. It must fail
  now, for the issue's reason, and exit 0 once the issue is fixed. `summary` says what is expected and what happens.
  Give `standard` or `options`, as in RunTests, only where the project's usual build leaves the faulty code out.
SubmitLocations: Ends your work, with the functions or classes that the fix must change or needs to see, likeliest first.
SubmitPatch: Ends your work; your edits are the patch. `summary` gives the cause, the change, and why any test's expectation changed.
SubmitTests: Ends your work, with tests that exit 0 on a right fix. The list may be empty.
SubmitVote: Ends your work, with the number of the best candidate as it was shown, and why it beats the others.
RunReproduction: Runs the reproduction on your edits.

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
after-submit: Not run, because you had already submitted.
cut-off: Your reply hit the limit on its length and was not acted on. Send a shorter one, such as one edit at a time.
empty-reply: (no reply)
few-turns: '[{{left}} turns are left. Finish what you are doing, and call {{submit}}.]'
last-turn: '[The next turn is your last. Call {{submit}} in it.]'
left-out: '[{{characters}} characters are left out here.]'
masked: '[This old output is hidden to save room. Make the call again if you still need it.]'
no-call: Nobody reads plain replies. Go on with a tool call, or call {{submit}} if you have finished.
not-json: The arguments of {{name}} are not a JSON object. Send the call again, with quotes and newlines in strings escaped.
repeating: '[You have made these very calls before, and nothing has changed since. Try something else, or call {{submit}}.]'
unknown-tool: 'There is no tool "{{name}}". The tools are: {{tools}}.'
wrong-arguments: 'Wrong arguments for {{name}}: {{faults}}.'

# Submissions that are sent back.
no-reproduction: |
  Not accepted. {{reason}}
  {{output}}
no-such-place: 'Not accepted: {{file}}:{{line}} could not be read. {{text}}'
no-such-candidate: 'Not accepted: the numbers run from 0 to {{last}}.'
no-op: Not accepted, because your edits change no code. Make the fix with ApplyPatch, or submit again to give up.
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
reproduction-passes: The reproduction passes.
reproduction-fails: |
  The reproduction fails.
  {{output}}
