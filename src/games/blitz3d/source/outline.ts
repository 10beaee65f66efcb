// What a program's text tells before it is traced: its functions and types, and which of its variables never change.

import { getOrCreate } from '../../../core/collections.js';
import {
  assignmentsOf,
  type Declaration,
  type Expression,
  eachExpression,
  eachStatement,
  type Field,
  type Statement,
  type StatementOf,
  type Tag,
} from './syntax.js';

/** A function, or the main program. */
export interface Routine {
  name: string;
  tag: Tag;
  parameters: Declaration[];
  body: Statement[];
  /** The number of its statements. */
  size: number;
  /** Of its parameters and local variables. */
  tags: Map<string, Tag>;
  /** The functions and commands that it calls. */
  calls: Set<string>;
  /** The types of which it makes records. */
  makes: Set<string>;
  /** The local variables whose assignments were cut out, so that their values are not known. */
  untraced: Set<string>;
}

export class Outline {
  readonly main: Routine;
  readonly functions = new Map<string, Routine>();
  readonly constants = new Map<string, Declaration>();
  readonly globals = new Map<string, Tag>();
  readonly arrays = new Map<string, Tag>();
  /** Globals that only one statement assigns, in the main program and outside every block. */
  readonly fixedGlobals = new Set<string>();
  /** By "type\field". */
  readonly fields = new Map<string, Tag>();
  /** Fields that tell one kind of record from another: set where the record is made, and compared elsewhere. */
  readonly kindFields = new Set<string>();
  /** For a string, those that a call gives along with it, as in CreateEvent("alarm", "start"). All in lower case. */
  readonly partners = new Map<string, Set<string>>();
  readonly data: Expression[] = [];
  /** The place in `data` of each label. */
  readonly dataLabels = new Map<string, number>();

  constructor(body: Statement[]) {
    const definitions: StatementOf<'function'>[] = [];
    eachStatement(body, (statement) => {
      if (statement.is === 'function') definitions.push(statement);
      else this.#declare(statement);
    });
    for (const definition of definitions) eachStatement(definition.body, (statement) => this.#declare(statement));
    this.main = this.#routineOf({ name: '', tag: '', parameters: [], body });
    for (const definition of definitions) this.functions.set(definition.name, this.#routineOf(definition));
    this.#findUnchanging();
  }

  /** The declared type of a variable, field or function. That of an array is that of its elements. */
  tagOf(expression: Expression, routine: Routine): Tag {
    switch (expression.is) {
      case 'name':
        return routine.tags.get(expression.name) ?? this.globals.get(expression.name) ?? '';
      case 'call':
        return this.arrays.get(expression.name) ?? this.functions.get(expression.name)?.tag ?? '';
      case 'field':
        return this.fields.get(this.#keyOf(expression, routine)) ?? '';
      case 'element':
        return this.tagOf(expression.of, routine);
      default:
        return '';
    }
  }

  isKind(field: Field, routine: Routine): boolean {
    return this.kindFields.has(this.#keyOf(field, routine));
  }

  /** The names of the functions that lead to one of these commands, and of the commands themselves. */
  reaching(commands: Iterable<string>): Set<string> {
    const callers = new Map<string, string[]>();
    for (const { name, calls } of this.functions.values())
      for (const called of calls) getOrCreate(callers, called, () => []).push(name);
    const found = new Set(commands);
    for (const name of found) for (const caller of callers.get(name) ?? []) found.add(caller);
    return found;
  }

  #keyOf({ of, name }: Field, routine: Routine): string {
    return `${this.tagOf(of, routine)}\\${name}`;
  }

  #declare(statement: Statement): void {
    if (statement.is === 'label') this.dataLabels.set(statement.name, this.data.length);
    else if (statement.is === 'data') this.data.push(...statement.items);
    else if (statement.is === 'type')
      for (const { name, tag } of statement.fields) this.fields.set(`${statement.name}\\${name}`, tag);
    if (statement.is !== 'declare') return;
    for (const declared of statement.names) {
      const { name, tag } = declared;
      if (statement.scope === 'const') this.constants.set(name, declared);
      else if (statement.scope === 'global') this.globals.set(name, tag);
      else if (statement.scope === 'dim' && !this.arrays.get(name)) this.arrays.set(name, tag);
    }
  }

  #notePartners([first, second]: Expression[]): void {
    if (first?.is !== 'literal' || second?.is !== 'literal') return;
    if (typeof first.value === 'string' && typeof second.value === 'string')
      getOrCreate(this.partners, first.value.toLowerCase(), () => new Set()).add(second.value.toLowerCase());
  }

  #routineOf({ name, tag, parameters, body }: Pick<Routine, 'name' | 'tag' | 'parameters' | 'body'>): Routine {
    const tags = new Map(parameters.map((parameter) => [parameter.name, parameter.tag]));
    const routine: Routine = {
      name,
      tag,
      parameters,
      body,
      size: 0,
      tags,
      calls: new Set(),
      makes: new Set(),
      untraced: new Set(),
    };
    const note = (part: Expression): void => {
      if (part.is === 'call') {
        routine.calls.add(part.name);
        this.#notePartners(part.args);
      } else if (part.is === 'record' && part.isNew) routine.makes.add(part.type);
      else if (part.is === 'name') {
        const isLocal = tags.has(part.name) || !(this.globals.has(part.name) || this.constants.has(part.name));
        if (isLocal && !tags.get(part.name)) tags.set(part.name, part.tag);
      }
    };
    eachStatement(body, (statement) => {
      routine.size++;
      if (statement.is === 'declare' && statement.scope === 'local')
        for (const declared of statement.names) tags.set(declared.name, declared.tag);
      eachExpression(statement, note);
      if (statement.is === 'each' && statement.target.is === 'name' && tags.has(statement.target.name))
        tags.set(statement.target.name, statement.type);
    });
    return routine;
  }

  #findUnchanging(): void {
    const writes = new Map<string, number>();
    const settings = new Map<string, number>();
    const [compared, changed, selecting] = [new Set<string>(), new Set<string>(), new Set<string>()];
    for (const routine of [this.main, ...this.functions.values()]) {
      const subjects = new Set<string>();
      const fromParameters: [field: string, parameter: string][] = [];
      const compare = (part: Expression): void => {
        if (part.is === 'field') compared.add(this.#keyOf(part, routine));
      };
      eachStatement(routine.body, (statement) => {
        if (statement.is === 'select') compare(statement.subject);
        if (statement.is === 'select' && statement.subject.is === 'name') subjects.add(statement.subject.name);
        if (statement.is === 'if')
          eachExpression(
            statement,
            (part) => part.is === 'operation' && part.operator === '=' && part.args.forEach(compare),
          );
        for (const { target, value } of assignmentsOf(statement)) {
          if (target.is === 'name' && !routine.tags.has(target.name))
            writes.set(target.name, (writes.get(target.name) ?? 0) + 1);
          if (target.is !== 'field') continue;
          const key = this.#keyOf(target, routine);
          // A field that is only ever given one literal is a state that starts there.
          settings.set(key, (settings.get(key) ?? 0) + (value?.is === 'literal' ? 1 : 2));
          // The main program both makes records and updates them, so there only a named constant is taken for a kind.
          const isMaking = routine !== this.main || (value?.is === 'name' && this.constants.has(value.name));
          if (!isMaking || !routine.makes.has(this.tagOf(target.of, routine)) || value?.is === 'operation')
            changed.add(key);
          else if (value?.is === 'name') fromParameters.push([key, value.name]);
        }
      });
      for (const [key, parameter] of fromParameters) if (subjects.has(parameter)) selecting.add(key);
    }
    for (const key of compared)
      if (selecting.has(key) || (!changed.has(key) && settings.get(key) !== 1)) this.kindFields.add(key);
    for (const { target } of this.main.body.flatMap((statement) =>
      'body' in statement ? [] : assignmentsOf(statement),
    ))
      if (target.is === 'name' && writes.get(target.name) === 1) this.fixedGlobals.add(target.name);
  }
}
