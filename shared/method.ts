import { z } from 'zod';

interface Method<Schema extends z.ZodType, Result> {
  input: Schema;
  /** Never set: it carries the type. */
  result?: Result;
}

/** Declares a method of the API: `takes(schema).gives<Result>()`. */
export const takes = <Schema extends z.ZodType>(input: Schema) => ({
  gives: <Result>(): Method<Schema, Result> => ({ input }),
});

export const nothing = z.object({}).default({});
export const text = z.string().min(1);
