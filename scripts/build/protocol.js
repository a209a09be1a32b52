// Temporal's SDK builds over a thousand message types as it loads, and can use few of them.
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { readSources } from './sources.js';

const require = createRequire(import.meta.url);

const within = (parent) => parent.nestedArray?.flatMap((child) => [child, ...within(child)]) ?? [];

/** The protocol with only the calls and types that have their name in `code`, and all that those refer to. */
function trim(root, code) {
  const words = new Set(code.match(/\w+/g));
  const isNamed = ({ name, parent, requestType, fields }) => {
    if (requestType) return words.has(name[0].toLowerCase() + name.slice(1));
    return words.has(name) && (!fields || code.includes(`${parent.name}.${name}`));
  };
  const all = within(root.resolveAll());
  const kept = new Set(
    all.flatMap((one) => [one, ...(one.methodsArray ?? [])]).filter((one) => isNamed(one)),
  );
  for (const { parent, resolvedRequestType, resolvedResponseType, fieldsArray = [] } of kept) {
    const fieldTypes = fieldsArray.map((field) => field.resolvedType);
    for (const needed of [parent, resolvedRequestType, resolvedResponseType, ...fieldTypes])
      if (needed) kept.add(needed);
  }
  const prune = (json, object) => {
    if (json.requestType) return { requestType: json.requestType, responseType: json.responseType };
    for (const group of ['nested', 'methods'])
      for (const name of Object.keys(json[group] ?? {})) {
        const child = object.get(name);
        if (kept.has(child) && !child.extend) json[group][name] = prune(json[group][name], child);
        else delete json[group][name];
      }
    return json;
  };
  return prune(root.toJSON(), root);
}

/** An esbuild plugin. `ownCode` and Temporal's `packages` are all the code that can name a type. */
export function trimProtocol(ownCode, packages) {
  const libraries = packages.flatMap((name) =>
    readSources(dirname(require.resolve(`@temporalio/${name}`)), /\.js$/),
  );
  const code = [ownCode, ...libraries].join('\n').replaceAll(/^ *(?:\/\*|\*|\/\/).*/gm, '');
  const setup = (build) =>
    build.onLoad({ filter: /@temporalio\/proto\/protos\/json-module\.js$/ }, ({ path }) => {
      const json = JSON.stringify(trim(require(path), code));
      return {
        contents: `module.exports = require('protobufjs/light').Root.fromJSON(JSON.parse(${JSON.stringify(json)}));`,
      };
    });
  return { name: 'trim-protocol', setup };
}
