// Mustache escapes every value, and no value is ever given to a triple brace. The page has no script and loads nothing.
import { STYLE } from './style.js';

export const PARTS = {
  diff: `<pre class="diff">{{#diff}}<span class="{{tone}}">{{line}}{{#note}}<small class="note">{{.}}</small>{{/note}}</span>{{/diff}}</pre>`,
  test: `<h3>Command</h3><pre>{{command}}</pre>{{#files}}<h3>{{path}}</h3><pre>{{content}}</pre>{{/files}}`,
};

const VERDICT = `<section id="verdict" class="{{tone}}">
<h2>{{verdict}}</h2>
<ul class="evidence">{{#evidence}}<li class="{{tone}}">{{text}}</li>{{/evidence}}</ul>
{{#build}}<p><small>Built with {{.}}</small></p>{{/build}}
<dl class="figures">{{#figures}}<div><dt>{{label}}</dt><dd>{{value}}</dd></div>{{/figures}}</dl>
</section>`;

const PATCH = `{{#chosen}}<section id="patch"><h2>Patch</h2><p class="prose">{{summary}}</p>{{> diff}}</section>{{/chosen}}
{{#pullRequest}}<section id="pull-request"><h2>Pull request <small>pull-request.patch</small></h2>
<p><strong>{{subject}}</strong></p><p class="prose">{{body}}</p>{{#diff.length}}<h3>Regression test</h3>{{> diff}}{{/diff.length}}</section>{{/pullRequest}}
{{#expectations.length}}<section id="expectations"><h2>Changed expectations</h2>
<table class="sides"><thead><tr><th>Old</th><th>New</th></tr></thead><tbody>{{#expectations}}
<tr><td class="bad"><small>{{file}}:{{line}}</small><pre>{{old}}</pre></td><td class="good"><small>&nbsp;</small><pre>{{new}}</pre></td></tr>
{{/expectations}}</tbody></table></section>{{/expectations.length}}`;

const CANDIDATES = `<section id="candidates"><h2>Candidates</h2>
{{^candidates}}<p>None was written.</p>{{/candidates}}
{{#candidates.length}}<div class="scrolls"><table id="matrix">
<thead><tr><th>Candidate</th><th>Status</th>{{#columns}}<th class="mark">{{.}}</th>{{/columns}}<th class="number">Ballots</th></tr></thead>
<tbody>{{#candidates}}<tr{{#isChosen}} class="chosen"{{/isChosen}}><th scope="row">{{index}}{{#isChosen}} selected{{/isChosen}}</th>
<td><span class="badge {{tone}}">{{status}}</span></td>
{{#cells}}<td class="mark {{tone}}">{{text}}</td>{{/cells}}<td class="number">{{ballotsWon}}</td></tr>{{/candidates}}</tbody>
</table></div>{{/candidates.length}}
{{#candidates}}<details><summary>Candidate {{index}} <small>{{model}} · {{editFormat}} · {{context}}</small></summary>
<p class="prose">{{summary}}</p><p class="faint">Trajectory <a href="#{{name}}">{{name}}</a>. Its status rests on: {{stages}}.</p>
{{#reason}}<pre>{{.}}</pre>{{/reason}}{{#diff.length}}{{> diff}}{{/diff.length}}</details>{{/candidates}}
{{#extraTests}}<details><summary>Extra test {{index}} {{#setAside}}<span class="badge">set aside</span>{{/setAside}}</summary>{{> test}}</details>{{/extraTests}}
{{#ballots.length}}<h3>The vote</h3><ol>{{#ballots}}<li>For candidate {{candidate}}: {{reason}}
<small>({{model}}, which was shown {{order}}, renumbered from 0)</small></li>{{/ballots}}</ol>{{/ballots.length}}
</section>`;

const FINDINGS = `<section id="reproduction"><h2>Reproduction</h2>
{{^reproduction}}<p>There is none.</p>{{/reproduction}}
{{#reproduction}}<p class="prose"><span class="badge">{{kind}}</span> {{summary}}</p>{{> test}}
<h3>Output before the patch</h3><pre>{{output}}</pre>
{{#trace}}<details><summary>Trace, compiler and options</summary><pre>{{.}}</pre></details>{{/trace}}{{/reproduction}}
</section>
{{#entities.length}}<section id="localization"><h2>Localization <small>by the {{locatedBy}}</small></h2>
<ol>{{#entities}}<li><code>{{qualifiedName}}</code> <small>{{file}}:{{line}}</small> {{why}}</li>{{/entities}}</ol></section>{{/entities.length}}
<section id="issue"><h2>Issue</h2><pre>{{issue}}</pre></section>`;

const TRAJECTORIES = `<section id="trajectories"><h2>Trajectories</h2>
{{#trajectories}}<details id="{{name}}"><summary>{{name}} <small>{{ending}}</small></summary>
<details><summary>Instructions</summary><pre>{{system}}</pre></details>
<details><summary>Task</summary><pre>{{task}}</pre></details>
{{#steps}}<div class="turn"><small>Turn {{number}}</small>{{#text}}<p class="prose">{{.}}</p>{{/text}}
{{#calls}}<details><summary class="{{tone}}"><code>{{name}}</code> <small>{{gist}}</small></summary><pre>{{input}}</pre><pre>{{result}}</pre></details>{{/calls}}
</div>{{/steps}}</details>{{/trajectories}}
</section>
<section id="cost"><h2>Cost</h2><div class="scrolls"><table>
<thead><tr><th>Conversation</th><th>Model</th>{{#costColumns}}<th class="number">{{.}}</th>{{/costColumns}}</tr></thead>
<tbody>{{#costs}}<tr><th scope="row">{{name}}</th><td>{{model}}</td>{{#amounts}}<td class="number">{{.}}</td>{{/amounts}}</tr>{{/costs}}</tbody>
</table></div>
{{#stageTimes.length}}<dl class="figures">{{#stageTimes}}<div><dt>{{title}}</dt><dd>{{time}}</dd></div>{{/stageTimes}}</dl>{{/stageTimes.length}}</section>`;

export const PAGE = `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{verdict}}: {{title}}</title><style>${STYLE}</style></head>
<body><header><small>cppmend fix · {{project}}</small><h1>{{title}}</h1></header>
<main>${VERDICT}
<nav>{{#chosen}}<a href="#patch">Patch</a>{{/chosen}}<a href="#candidates">Candidates</a><a href="#reproduction">Reproduction</a>
<a href="#issue">Issue</a><a href="#trajectories">Trajectories</a><a href="#cost">Cost</a></nav>
${PATCH}${CANDIDATES}${FINDINGS}${TRAJECTORIES}</main></body></html>
`;
