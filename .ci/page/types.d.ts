// The names that the page's JSDoc uses. generated.d.ts comes from docs/openapi.json.

import type { components, paths } from "./generated";

type Filled<P> = P extends `${infer A}{${infer Name}}${infer B}`
  ? `${A}${Name extends `${string}_id` ? number : string}${Filled<B>}`
  : P;
type Short<P> = P extends `/api/${infer Rest}` ? Filled<Rest> : never;
type Routes<M extends Method> = {
  [P in keyof paths as paths[P][Lowercase<M>] extends { responses: unknown } ? P : never]: paths[P][Lowercase<M>];
};
type Operation<M extends Method, U extends string> = U extends unknown
  ? { [P in keyof Routes<M>]: `/api/${U}` extends Filled<P> ? Routes<M>[P] : never }[keyof Routes<M>]
  : never;
type Content<O, Status extends string | number> = O extends { responses: Record<Status, { content: infer C }> } ? C[keyof C] : never;
type Sent<O> = O extends { requestBody: { content: infer C } } ? (C extends { "application/json": infer J } ? Partial<J> : Blob) : undefined;
type Tagged<T> = { [Name in keyof T]: [Name, T[Name]] }[keyof T];

declare global {
  type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  type Schema = components["schemas"];
  type Url<M extends Method> = Short<keyof Routes<M>>;
  type Reply<M extends Method, U extends string> = Content<Operation<M, U>, 200>;
  type BodyOf<M extends Method, U extends string> = Sent<Operation<M, U>>;
  type QueryOf<M extends Method, U extends string> = Operation<M, U> extends { parameters: { query?: infer Q } } ? Q : never;
  type EventOf<U extends string> = Tagged<Content<Operation<"POST", U>, "2XX">>;
  type TakeEvent = Content<Operation<"GET", "takes">, "1XX">;

  type Verb = "answer" | "action";
  type StepUrl<V extends Verb> = `sessions/${number}/steps/${string}/${V}`;
  type Submit = <V extends Verb>(what: V, body: BodyOf<"POST", StepUrl<V>>) => Promise<Reply<"POST", StepUrl<V>>>;

  interface ScreenContext {
    argument: string;
    detail: string;
    profile: Schema["Profile"];
    everyone: Schema["Profile"][];
    signal: AbortSignal;
    health: Schema["Readiness"];
    redraw(): Promise<void>;
    show(content: unknown): void;
  }
  interface StepContext {
    view: Schema["View"];
    profile: Schema["Profile"];
    settings: Schema["Preferences"];
    signal: AbortSignal;
    submit: Submit;
    next(): Promise<void>;
    reveal?(turn: Schema["Turn"]): void;
  }
  interface MarksContext {
    settings: Schema["Preferences"];
    signal: AbortSignal;
    within: string;
  }
  interface FeedbackHandlers {
    signal?: AbortSignal;
    text?: string;
    onSentence?(said: Schema["Said"]): void;
    onTurn(turn: Schema["Turn"]): unknown;
    onDone?(turn: Schema["Turn"]): unknown;
  }
  /** What a take is for: a reading of so many words, or free speech at a step. */
  type Purpose = { words: number; session?: number; step?: string; key?: string } | { session: number; step: string };

  // The scope of an audio worklet.
  class AudioWorkletProcessor { port: MessagePort }
  function registerProcessor(name: string, processor: unknown): void;
  const sampleRate: number;
}
