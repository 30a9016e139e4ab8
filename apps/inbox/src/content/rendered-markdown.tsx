import type { Nodes, Root, RootContent } from 'mdast';
import { memo } from 'react';
import type { ReactNode } from 'react';
import ReactMarkdown from 'react-markdown';
import type { Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { spellHidden } from './hidden-characters.js';
import { Media } from './media.js';
import { OutsideLink } from './outside-link.js';
import './markdown.css';

/** Markdown has places to write what its rendering leaves out. This puts each of them on the page. */
function reveal(node: Nodes, source: string): Nodes[] {
  // An entity such as &#x202E; becomes a hidden character only when it is parsed.
  if ('value' in node) node.value = spellHidden(node.value);
  if ('children' in node)
    (node.children as RootContent[]) = node.children.flatMap(
      (child) => reveal(child, source) as RootContent[],
    );
  const literal = (value: string): Nodes => ({ type: 'text', value: spellHidden(value) });
  switch (node.type) {
    case 'definition':
    case 'footnoteDefinition':
      return [
        node,
        { type: 'code', value: source.slice(node.position?.start.offset, node.position?.end.offset) },
      ];
    case 'link':
      return node.title ? [node, literal(` “${node.title}”`)] : [node];
    case 'image':
    case 'imageReference':
      return [literal([node.alt, 'title' in node && node.title].filter(Boolean).join(' ')), node];
    case 'code':
      return [
        {
          ...node,
          data: { hProperties: { dataInfo: spellHidden([node.lang, node.meta].join(' ').trim()) } },
        },
      ];
    case 'table':
      return [
        {
          ...node,
          align: node.children.some((row) => row.children.length > (node.align?.length ?? 0))
            ? null
            : node.align,
        },
      ];
    default:
      return [node];
  }
}

const revealAll =
  () =>
  (tree: Root, file: { toString(): string }): void =>
    void reveal(tree, String(file));

const COMPONENTS: Components = {
  a: ({ href = '', children }) => (
    <OutsideLink address={href}>
      {children === href || `mailto:${children as string}` === href ? undefined : children}
    </OutsideLink>
  ),
  img: ({ src, alt }) => <Media kind="image" address={src ?? ''} description={alt} />,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  // The page has its own headings, which a payload's must not outrank.
  h1: 'h3',
  h2: 'h3',
};

function RenderedMarkdown({ children }: { children: string }): ReactNode {
  return (
    <div className="markdown" dir="auto">
      {/* Addresses are judged by OutsideLink and Media, which also show the ones that they refuse. */}
      <ReactMarkdown
        remarkPlugins={[remarkGfm, revealAll]}
        components={COMPONENTS}
        urlTransform={(address) => address}
      >
        {children}
      </ReactMarkdown>
    </div>
  );
}

export default memo(RenderedMarkdown);
