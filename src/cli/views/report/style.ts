import { markup } from './html.ts';

export const style = markup`<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
pre, summary { font: 13px/1.5 ui-monospace, monospace; white-space: pre-wrap; margin: 0 }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .2rem 1rem .2rem 0; border-bottom: 1px solid #8884 }
th, td:not(:last-child) { white-space: nowrap }
figure { margin: 0; max-height: 30rem; overflow: auto }
svg { font-size: 13px } text { fill: currentColor } .title { fill: CanvasText }
figure rect { fill: Canvas; stroke: currentColor } path { fill: none; stroke: #888 }
.landed, .answered, ins { color: #2a9147 } .failed, del { color: #d6403a } .stopped, .no-changes { color: #b07d12 }
ins, del { text-decoration: none }
.bar rect { fill: #8888 } .bar.critical rect { fill: #3b78e7 }
</style>`;
