import type { IToken, TokenType } from 'chevrotain';
import { EmbeddedActionsParser, EOF } from './chevrotain.js';
import type { Problems } from './problems.js';
import { syntaxErrors } from './syntax-errors.js';
import type {
  ClauseNode,
  ConditionNode,
  EntryNode,
  StatementNode,
  StepNode,
  ValueNode,
  WorkflowNode,
} from './syntax.js';
import { Scalar, T, VOCABULARY, Word } from './tokens.js';

/** The grammar of docs/workflow-language.md. Chevrotain numbers repeated calls within one rule. */
class WorkflowParser extends EmbeddedActionsParser {
  constructor() {
    // With one token of lookahead, an error points at the very token that does not fit.
    super(VOCABULARY, { maxLookahead: 1, errorMessageProvider: syntaxErrors });
    this.performSelfAnalysis();
  }

  readonly source = this.RULE('source', (): WorkflowNode => {
    this.CONSUME(T.New);
    this.CONSUME(T.Workflow);
    const name = this.CONSUME(T.String);
    const version = this.CONSUME(T.Version);
    const body: StatementNode[] = [];
    this.AT_LEAST_ONE(() => body.push(this.SUBRULE(this.statement)));
    return { name, version, body };
  });

  private readonly statement = this.RULE('statement', (): StatementNode => {
    const at = this.CONSUME(T.Then);
    return this.OR<StatementNode>([
      { ALT: () => this.SUBRULE(this.step) },
      { ALT: () => (this.CONSUME(T.End), { kind: 'end', at, status: this.CONSUME(Word) }) },
      { ALT: () => (this.CONSUME(T.Continue), { kind: 'continue', at }) },
    ]);
  });

  private readonly step = this.RULE('step', (): StepNode => {
    const at = this.OR<IToken>([{ ALT: () => this.CONSUME(T.Call) }, { ALT: () => this.CONSUME(T.Ask) }]);
    const subject = this.CONSUME(T.String);
    const settings = this.OPTION(() => this.SUBRULE(this.settings)) ?? [];
    const clauses: ClauseNode[] = [];
    this.MANY(() => clauses.push(this.SUBRULE(this.clause)));
    return { kind: at.tokenType === T.Call ? 'call' : 'ask', at, subject, settings, clauses };
  });

  private readonly clause = this.RULE('clause', (): ClauseNode =>
    this.OR<ClauseNode>([
      { ALT: () => ({ kind: 'as', at: this.CONSUME(T.As), name: this.CONSUME(T.String) }) },
      {
        ALT: () => ({
          kind: 'work_unit',
          at: this.CONSUME(T.WorkUnit),
          settings: this.SUBRULE(this.settings),
        }),
      },
      { ALT: () => ({ kind: 'payload', at: this.CONSUME(T.Payload), value: this.SUBRULE(this.object) }) },
      {
        ALT: () => ({
          kind: 'deadline',
          at: this.CONSUME(T.Deadline),
          amount: this.CONSUME(T.Number),
          unit: this.CONSUME(Word),
        }),
      },
      { ALT: () => this.SUBRULE(this.untilClause) },
      { ALT: () => this.SUBRULE(this.branch) },
    ]),
  );

  private readonly branch = this.RULE('branch', (): ClauseNode => {
    const at = this.CONSUME(T.On);
    const outcome = this.CONSUME(Word);
    this.CONSUME(T.OpenCurly);
    const body: StatementNode[] = [];
    this.MANY(() => body.push(this.SUBRULE(this.statement)));
    return { kind: 'on', at, outcome, body, close: this.CONSUME(T.CloseCurly) };
  });

  private readonly untilClause = this.RULE('untilClause', (): ClauseNode => {
    const at = this.CONSUME(T.Until);
    this.CONSUME(T.State);
    return { kind: 'until', at, condition: this.SUBRULE(this.condition) };
  });

  private readonly condition = this.RULE('condition', (): ConditionNode => ({
    kind: 'any',
    parts: this.joinedBy(T.Or, () => this.SUBRULE(this.conjunction)),
  }));

  private readonly conjunction = this.RULE('conjunction', (): ConditionNode => ({
    kind: 'all',
    parts: this.joinedBy(T.And, () => this.SUBRULE(this.test)),
  }));

  private readonly test = this.RULE('test', (): ConditionNode =>
    this.OR<ConditionNode>([
      {
        ALT: () => ({
          kind: 'comparison',
          field: this.CONSUME(Word),
          operator: this.CONSUME(T.Operator),
          value: this.CONSUME(Scalar),
        }),
      },
      {
        ALT: () => {
          this.CONSUME(T.OpenRound);
          const inner = this.SUBRULE(this.condition);
          this.CONSUME(T.CloseRound);
          return inner;
        },
      },
    ]),
  );

  private readonly settings = this.RULE('settings', (): EntryNode[] => {
    this.CONSUME(T.OpenRound);
    return this.closedBy(T.CloseRound, () => this.entry(Word, T.Equals));
  });

  private readonly value = this.RULE('value', (): ValueNode =>
    this.OR<ValueNode>([
      { ALT: () => ({ kind: 'scalar', at: this.CONSUME(Scalar) }) },
      { ALT: () => this.SUBRULE(this.list) },
      { ALT: () => this.SUBRULE(this.object) },
    ]),
  );

  private readonly list = this.RULE('list', (): ValueNode => ({
    kind: 'list',
    at: this.CONSUME(T.OpenSquare),
    items: this.closedBy(T.CloseSquare, () => this.SUBRULE(this.value)),
  }));

  private readonly object = this.RULE('object', (): ValueNode => ({
    kind: 'object',
    at: this.CONSUME(T.OpenCurly),
    entries: this.closedBy(T.CloseCurly, () => this.entry(T.String, T.Colon)),
  }));

  private entry(keyType: TokenType, separator: TokenType): EntryNode {
    const key = this.CONSUME(keyType);
    this.CONSUME(separator);
    return { key, value: this.SUBRULE(this.value) };
  }

  private joinedBy<Item>(separator: TokenType, item: () => Item): Item[] {
    const items: Item[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: separator, DEF: () => void items.push(item()) });
    return items;
  }

  /** Items with commas between them and perhaps after the last, then the closing bracket. */
  private closedBy<Item>(closer: TokenType, item: () => Item): Item[] {
    const items: Item[] = [];
    let separated = true;
    this.MANY({
      GATE: () => separated,
      DEF: () => {
        items.push(item());
        separated = this.OPTION(() => this.CONSUME(T.Comma)) !== undefined;
      },
    });
    this.CONSUME(closer);
    return items;
  }
}

const parser = new WorkflowParser();

export function parse(tokens: IToken[], problems: Problems): WorkflowNode | undefined {
  parser.input = tokens;
  const workflow = parser.source();
  const [error] = parser.errors;
  if (!error) return workflow;
  const last = tokens.at(-1);
  const end = { startOffset: last ? last.startOffset + last.image.length : 0 };
  return problems.add(error.token.tokenType === EOF ? end : error.token, error.message);
}
