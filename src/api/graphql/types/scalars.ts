import { GraphQLError, GraphQLScalarType, Kind, visit } from 'graphql';
import {
  DateResolver,
  DateTimeISOResolver,
  JSONObjectResolver,
  JSONResolver,
  JWTResolver,
  URLResolver,
} from 'graphql-scalars';
import { builder } from '../builder.ts';

const dateTime = new GraphQLScalarType({
  ...DateTimeISOResolver.toConfig(),
  name: 'DateTime',
  description: 'An RFC 3339 instant, such as 2026-08-15T18:03:11.402Z.',
});

function refuse(message: string): never {
  throw new GraphQLError(message);
}

/** Keeps each part of a JSON literal or refuses it. What vanished from a trajectory would go ungraded. */
const withWholeLiterals = (scalar: GraphQLScalarType) =>
  new GraphQLScalarType({
    ...scalar.toConfig(),
    parseLiteral(literal, variables) {
      const whole = visit(literal, {
        // Validation passes no variables. The compiler passes an empty set, fails here, and so leaves the
        // operation to the standard executor.
        Variable({ name }) {
          if (variables && !Object.hasOwn(variables, name.value)) refuse(`$${name.value} has no value.`);
        },
        EnumValue: ({ value }) => refuse(`${value} is not JSON. Put it in quotes.`),
        ObjectField({ name }) {
          if (name.value === '__proto__') refuse('Send JSON that has a __proto__ key as a variable.');
        },
        // A double would lose the last digits.
        IntValue: ({ value }) =>
          Number.isSafeInteger(Number(value)) ? undefined : { kind: Kind.STRING, value },
      });
      return scalar.parseLiteral(whole, variables);
    },
  });

builder.addScalarType('Date', DateResolver);
builder.addScalarType('DateTime', dateTime);
builder.addScalarType('JSON', withWholeLiterals(JSONResolver));
builder.addScalarType('JSONObject', withWholeLiterals(JSONObjectResolver));
builder.addScalarType('JWT', JWTResolver);
builder.addScalarType('URL', URLResolver);
