import type { Nodes, Root } from 'mdast';

/** Longer text is shown plain: a Markdown parser can take minutes over a hostile megabyte. */
export const MAX_MARKDOWN_LENGTH = 30_000;

const isSafeLink = (url: string): boolean => /^(https?:\/\/|mailto:)/i.test(url);

/** Raw HTML, images (which a viewer would fetch) and links that could run something. */
export function isUnsafeNode(node: Nodes): boolean {
  if (node.type === 'link' || node.type === 'definition') return !isSafeLink(node.url);
  return node.type === 'html' || node.type === 'image' || node.type === 'imageReference';
}

/** A remark plugin: whatever is unsafe is shown as the characters that were written. */
export function remarkTextOnly(): (tree: Root, file: { value: unknown }) => void {
  return (tree, file) => {
    const source = String(file.value);
    const visit = (parent: Nodes): void => {
      if (!('children' in parent)) return;
      const holdsBlocks = ['root', 'blockquote', 'listItem', 'footnoteDefinition'].includes(parent.type);
      for (const [index, node] of parent.children.entries()) {
        if (!isUnsafeNode(node)) {
          visit(node);
          continue;
        }
        const text = {
          type: 'text',
          value: source.slice(node.position?.start.offset, node.position?.end.offset),
        } as const;
        parent.children[index] = holdsBlocks ? { type: 'paragraph', children: [text] } : text;
      }
    };
    visit(tree);
  };
}
