import { GraphQLScalarType } from 'graphql';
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

builder.addScalarType('Date', DateResolver);
builder.addScalarType('DateTime', dateTime);
builder.addScalarType('JSON', JSONResolver);
builder.addScalarType('JSONObject', JSONObjectResolver);
builder.addScalarType('JWT', JWTResolver);
builder.addScalarType('URL', URLResolver);
