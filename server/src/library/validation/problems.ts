import { AppError } from '../../platform/errors.ts';
import type { FieldPath } from '../node-shape.ts';
import { locate, type SourceSpan, type Position } from './places.ts';

/** Something wrong, at a path from the top of the document. */
export interface Finding {
  path: FieldPath;
  message: string;
  /** Set when the text itself is at fault, and so no path leads there. */
  position?: Position;
}

export type Report = (path: FieldPath, message: string) => void;

/** A finding as people see it. */
export interface Problem {
  node: string | null;
  /** Inside the node when there is one, such as `branches[0].when`; else from the top, such as `edges[2].to`. */
  field: string | null;
  /** From 1. Null when the document was never text. */
  line: number | null;
  column: number | null;
  message: string;
}

/** Five for each node of the largest workflow. More would only swell the reply. */
export const MAX_PROBLEMS = 10_000;
const MAX_LISTED = 100;

export function problemsOf(findings: Finding[], value: unknown, places?: SourceSpan): Problem[] {
  const problems = findings
    .slice(0, MAX_PROBLEMS)
    .map(({ path, message, position = places && locate(places, path) }) => {
      const [list, index, ...inside] = path;
      const entry = (value as Record<string, Record<string, unknown>[]> | undefined)?.[list ?? '']?.[
        Number(index)
      ];
      // An edge's problem shows on the node that it leaves.
      const id = list === 'nodes' ? entry?.id : list === 'edges' ? entry?.from : undefined;
      const node = typeof id === 'string' ? id : null;
      return {
        node,
        field: fieldText(list === 'nodes' && node !== null ? inside : path) || null,
        line: position?.line ?? null,
        column: position?.column ?? null,
        message,
      };
    });
  return problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}

export function describeProblem({ node, field, line, message }: Problem): string {
  const place = [line && `line ${line}`, node && `node "${node}"`, field].filter(Boolean).join(', ');
  return place ? `${place}: ${message}` : message;
}

export function invalidWorkflow(workflowId: string | undefined, problems: Problem[]): AppError {
  const subject = workflowId ? `The workflow "${workflowId}"` : 'The workflow';
  const lines = problems.slice(0, MAX_LISTED).map((problem) => `- ${describeProblem(problem)}`);
  if (problems.length > MAX_LISTED) lines.push(`- and ${problems.length - MAX_LISTED} more`);
  const count = problems.length === 1 ? 'a problem' : `${problems.length} problems`;
  return new AppError('invalid_workflow', [`${subject} has ${count}:`, ...lines].join('\n'), {
    workflowId,
    problems,
  });
}

/** A few names, for a message that says what would have been right. */
export function listOf(names: Iterable<string>): string {
  const first = Iterator.from(names).take(31).toArray();
  return first.length > 30 ? `${first.slice(0, 30).join(', ')}, …` : first.join(', ') || 'none';
}

function fieldText(path: FieldPath): string {
  return path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index ? `.${key}` : key)).join('');
}
