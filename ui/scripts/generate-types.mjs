// Writes src/api/schema.ts from the server's OpenAPI document. With --check, fails if the file differs.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { compile } from "json-schema-to-typescript";

const TARGET = new URL("../src/api/schema.ts", import.meta.url);
const VENV = process.platform === "win32" ? "Scripts/python.exe" : "bin/python";
const PYTHON = process.env.PYTHON ?? fileURLToPath(new URL(`../../.venv/${VENV}`, import.meta.url));
const PRINT = "import json; from dartlab.server.openapi import document; print(json.dumps(document()))";

const { components } = JSON.parse(execFileSync(PYTHON, ["-c", PRINT], { encoding: "utf8" }), simplified);
const types = Object.keys(components.schemas).map((name) => ({ $ref: `#/components/schemas/${name}` }));
const generated = await compile({ anyOf: types, components }, "AnyBody", {
  additionalProperties: false,
  bannerComment: "// Generated from the Python definitions by `npm run types`. Do not edit.",
  style: { printWidth: 110 },
});

if (!process.argv.includes("--check")) {
  writeFileSync(TARGET, generated);
} else if (readFileSync(TARGET, "utf8") !== generated) {
  console.error("src/api/schema.ts differs from the Python definitions. Run `npm run types`.");
  process.exit(1);
}

/** Rewording a docstring is no drift, and a default beside a $ref would make a second copy of the type. */
function simplified(key, value) {
  if (key === "description" && typeof value === "string") return undefined;
  if (value?.$ref) return { $ref: value.$ref };
  // The generator reads an older JSON Schema, in which tuples are spelt so and "extends" is a keyword.
  if (value?.prefixItems) return { ...value, items: value.prefixItems };
  if (key === "extends") return undefined;
  // msgspec writes an open dict as a bare object.
  if (value?.type === "object" && !value.properties) return { additionalProperties: true, ...value };
  return value;
}
