export const STYLE = `
:root { color-scheme: light dark;
  --page: light-dark(#f6f7f9, #11151b); --card: light-dark(#fff, #1a2029); --code: light-dark(#f6f8fa, #141920);
  --ink: light-dark(#1c2330, #dfe5ee); --faint: light-dark(#5b6677, #97a3b4); --rule: light-dark(#dde2e9, #2d3644);
  --good: light-dark(#14713a, #5fd18a); --good-wash: light-dark(#e4f6ea, #14301f);
  --bad: light-dark(#b3261e, #ff8d85); --bad-wash: light-dark(#fdebea, #3a1b1a);
  --unsure: light-dark(#855400, #efbb5a); --unsure-wash: light-dark(#fdf3dc, #362a10);
  --link: light-dark(#1a5cc2, #82b4ff); }
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 68rem; padding: 1.5rem 1rem 4rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.35rem; line-height: 1.3; margin: .15rem 0 1rem; }
h2 { font-size: 1.05rem; margin: 0 0 .6rem; }
h3 { font-size: .85rem; margin: .9rem 0 .3rem; color: var(--faint); }
p, ul, ol { margin: .4rem 0; }
a { color: var(--link); text-decoration: none; }
nav { display: flex; flex-wrap: wrap; gap: .3rem 1.1rem; margin: .9rem .2rem; font-size: .9rem; }
section { background: var(--card); border: 1px solid var(--rule); border-radius: 8px; padding: 1rem 1.2rem; margin: 0 0 1rem; }
code, pre { font: 12.5px/1.55 ui-monospace, SFMono-Regular, Menlo, 'DejaVu Sans Mono', monospace; }
pre { margin: .35rem 0; padding: .6rem .8rem; background: var(--code); border: 1px solid var(--rule); border-radius: 6px;
  white-space: pre-wrap; max-height: 34rem; overflow: auto; tab-size: 4; }
.prose { white-space: pre-wrap; }
.faint, small { color: var(--faint); }
.good { --tone: var(--good); --wash: var(--good-wash); }
.bad { --tone: var(--bad); --wash: var(--bad-wash); }
.unsure { --tone: var(--unsure); --wash: var(--unsure-wash); }
#verdict { border-left: 5px solid var(--tone); }
#verdict h2 { font-size: 1.5rem; color: var(--tone); margin: 0; }
.evidence { list-style: none; padding: 0; }
.evidence li { padding-left: 1.4rem; text-indent: -1.4rem; }
.evidence li::before { content: '!'; display: inline-block; width: 1.4rem; text-indent: 0; color: var(--tone); font-weight: 700; }
.evidence .good::before { content: '✓'; }
.figures { display: flex; flex-wrap: wrap; gap: .5rem 2.2rem; margin: .8rem 0 0; padding-top: .7rem; border-top: 1px solid var(--rule); }
.figures dt { font-size: .8rem; color: var(--faint); }
.figures dd { margin: 0; font-size: 1.1rem; font-weight: 600; }
.badge { padding: .08rem .55rem; border-radius: 1rem; font-size: .8rem; font-weight: 600; white-space: nowrap;
  color: var(--tone, var(--faint)); background: var(--wash, var(--page)); }
.diff { padding: 0; max-height: none; }
.diff span { display: flow-root; padding: 0 .8rem; min-height: 1.55em; }
.diff .good, .diff .bad { background: var(--wash); }
.diff .note { float: right; margin-left: 1.5rem; font: italic 12px/1.6 system-ui, sans-serif; user-select: none; }
.diff .file { font-weight: 700; padding-block: .3rem; border-bottom: 1px solid var(--rule); }
.scrolls { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: .9rem; overflow-wrap: normal; }
th, td { padding: .35rem .6rem; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: middle; }
thead th { font-size: .8rem; color: var(--faint); vertical-align: bottom; }
tbody th { font-weight: 400; }
.mark { text-align: center; }
td.mark { color: var(--tone, var(--faint)); background: var(--wash); }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.chosen th { font-weight: 700; box-shadow: inset 3px 0 var(--link); }
#cost tbody tr:last-child > * { font-weight: 700; border: 0; }
.sides { table-layout: fixed; }
.sides td { vertical-align: top; }
.sides pre { background: var(--wash); }
details { margin: .3rem 0; }
summary { cursor: pointer; }
details details, .turn { margin-left: 1rem; }
.turn { border-left: 2px solid var(--rule); padding: .1rem 0 .1rem .8rem; margin-block: .5rem; }
.turn details { margin-left: 0; }
summary.bad code { color: var(--tone); }
`;
