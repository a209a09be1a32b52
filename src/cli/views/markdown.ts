import { styleText } from 'node:util';
import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { inert } from '../../domain/text.ts';

/** Markdown with its emphasis, headings and code styled. All else stays as written, so lists and tables keep their shape. */
export function renderMarkdown(markdown: string): string {
  const source = inert(markdown);
  const startOf = (node?: Nodes): number | undefined => node?.position?.start.offset;
  const endOf = (node?: Nodes): number | undefined => node?.position?.end.offset;

  function between(children: Nodes[], from = startOf(children[0]), to = endOf(children.at(-1))): string {
    if (from === undefined) return '';
    const parts = children.map(
      (child, at) => source.slice(endOf(children[at - 1]) ?? from, startOf(child)) + render(child),
    );
    return parts.join('') + source.slice(endOf(children.at(-1)) ?? from, to);
  }

  function render(node: Nodes): string {
    const written = source.slice(startOf(node), endOf(node));
    switch (node.type) {
      case 'heading':
        return styleText(['bold', 'underline'], between(node.children));
      case 'strong':
        return styleText('bold', between(node.children));
      case 'emphasis':
        return styleText('italic', between(node.children));
      case 'inlineCode':
        return styleText('cyan', written.replaceAll(/^`+|`+$/g, ''));
      case 'code':
        return styleText('cyan', written);
      default:
        return 'children' in node ? between(node.children, startOf(node), endOf(node)) : written;
    }
  }

  return render(fromMarkdown(source));
}
