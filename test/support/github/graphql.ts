// Runs a query against GitHub's published schema, within GitHub's limits.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as GraphQL from 'graphql';
import { resolvers } from './resolvers.ts';
import { reviewResolvers } from './review-resolvers.ts';
import { Refusal, type State, unseen } from './state.ts';

const require = createRequire(import.meta.url);
const graphql: typeof GraphQL = require('graphql');

// The package's own entry point would build the schema a second time, and validate it.
const published = new URL('../../../node_modules/@octokit/graphql-schema/schema.json', import.meta.url);
const introspection = JSON.parse(readFileSync(published, 'utf8'));
const schema = graphql.buildClientSchema(introspection.data ?? introspection, { assumeValid: true });

const nodeLimit = 500_000;
const errorTypes: Record<number, string> = { 403: 'FORBIDDEN', 404: 'NOT_FOUND', 422: 'UNPROCESSABLE' };

function memoize<T>(compute: (query: string) => T) {
  const known = new Map<string, T>();
  return (query: string) => known.get(query) ?? known.set(query, compute(query)).get(query)!;
}

const isConnection = (type: GraphQL.GraphQLType) => graphql.getNamedType(type).name.endsWith('Connection');

const prepare = memoize((query) => {
  const document = graphql.parse(query, { noLocation: true });
  return { document, errors: graphql.validate(schema, document) };
});

/** The names of an operation's top-level fields, as in `mutation addLabelsToLabelable`. */
export function describeQuery(query: string) {
  const { operation, selectionSet } = graphql.getOperationAST(prepare(query).document)!;
  const names = selectionSet.selections.map((selection) => ('name' in selection ? selection.name.value : ''));
  return [operation, ...new Set(names)].join(' ');
}

/** Counts the nodes that a query could return, and refuses what GitHub refuses before it runs one. */
function checkLimits(state: State, document: GraphQL.DocumentNode, variables: Record<string, unknown>) {
  function count(type: any, { selections }: GraphQL.SelectionSetNode): number {
    let total = 0;
    for (const selection of selections) {
      if (selection.kind !== graphql.Kind.FIELD) {
        const fragment: any =
          selection.kind === graphql.Kind.INLINE_FRAGMENT
            ? selection
            : document.definitions.find((one: any) => one.name?.value === selection.name.value);
        total += count(schema.getType(fragment.typeCondition?.name.value) ?? type, fragment.selectionSet);
        continue;
      }
      const name = selection.name.value;
      if (state.lacks.includes(`${type.name}.${name}`))
        throw new Error(`Field '${name}' doesn't exist on type '${type.name}'`);
      if (!selection.selectionSet) continue;
      const field = type.getFields()[name];
      const inner = count(graphql.getNamedType(field.type), selection.selectionSet);
      const onlyCounted = selection.selectionSet.selections.every(
        (one: any) => one.name?.value === 'totalCount',
      );
      if (!isConnection(field.type) || onlyCounted) {
        total += inner;
        continue;
      }
      const { first, last } = graphql.getArgumentValues(field, selection, variables);
      const size = Number(first ?? last);
      if (!(size >= 1 && size <= 100))
        throw new Error(`The \`${name}\` connection needs a \`first\` or \`last\` from 1 to 100.`);
      total += size * (1 + inner);
    }
    return total;
  }
  const { operation, selectionSet } = graphql.getOperationAST(document)!;
  const nodes = count(schema.getRootType(operation), selectionSet);
  if (nodes > nodeLimit)
    throw new Error(`This query requests up to ${nodes} possible nodes, over the limit of ${nodeLimit}.`);
}

function connection(all: unknown[], { first, last, after, before }: any) {
  const [from, to] = [Number(after ?? 0), before ? Number(before) - 1 : all.length];
  const start = last ? Math.max(from, to - last) : from;
  const end = first ? Math.min(to, start + first) : to;
  const nodes = all.slice(start, end);
  const edges = nodes.map((node, i) => ({ node, cursor: String(start + i + 1) }));
  const pageInfo = {
    hasNextPage: end < all.length,
    hasPreviousPage: start > 0,
    startCursor: edges[0]?.cursor,
    endCursor: edges.at(-1)?.cursor,
  };
  return { nodes, edges, pageInfo, totalCount: all.length };
}

const fieldResolver: GraphQL.GraphQLFieldResolver<any, State> = (source, args, state, info) => {
  if (state.hides.includes(`${info.parentType.name}.${info.fieldName}`)) return unseen;
  const resolver = [resolvers, reviewResolvers]
    .map((all) => all[info.parentType.name]?.[info.fieldName])
    .find(Boolean);
  if (!resolver && !source) throw new Error(`The fake GitHub has no resolver for ${info.fieldName}.`);
  const value = resolver ? resolver(source, args, state) : source[info.fieldName];
  return Array.isArray(value) && isConnection(info.returnType) ? connection(value, args) : value;
};

export function answerQuery(
  state: State,
  { query, variables = {} }: { query: string; variables?: Record<string, unknown> },
) {
  const { document, errors: invalid } = prepare(query);
  try {
    if (invalid[0]) throw invalid[0];
    checkLimits(state, document, variables);
  } catch (error) {
    return { errors: [{ message: (error as Error).message }] };
  }
  const { data, errors } = graphql.executeSync({
    schema,
    document,
    contextValue: state,
    variableValues: variables,
    fieldResolver,
    typeResolver: (value: any) => value.type,
  });
  return {
    data,
    errors: errors?.map(({ message, path, originalError }) => ({
      type: originalError instanceof Refusal ? errorTypes[originalError.status] : undefined,
      path,
      message,
    })),
  };
}
