import SchemaBuilder, {
  BasePlugin,
  type FieldNullability,
  type InputFieldMap,
  type PothosOutputFieldConfig,
  type SchemaTypes,
  type TypeParam,
} from '@pothos/core';
import {
  DirectiveLocation,
  GraphQLDirective,
  GraphQLEnumType,
  type GraphQLFieldResolver,
  GraphQLNonNull,
  GraphQLSchema,
} from 'graphql';
import type { MaskRule } from '../../core/verdict/mask.ts';

declare global {
  namespace PothosSchemaTypes {
    interface Plugins<Types extends SchemaTypes> {
      mask: MaskPlugin<Types>;
    }

    interface FieldOptions<
      Types extends SchemaTypes,
      ParentShape,
      Type extends TypeParam<Types>,
      Nullable extends FieldNullability<Type>,
      Args extends InputFieldMap,
      ResolveShape,
      ResolveReturnShape,
    > {
      /** The rule of `MASK` that protects this field. */
      masked?: MaskRule;
    }
  }
}

const STAND_INS: Record<MaskRule['as'], { description: string }> = {
  ALIAS: { description: "The account's alias for the episode, in place of its id." },
  EMPTY: { description: 'An empty list.' },
  NULL: { description: 'Null.' },
  STATUS_ONLY: { description: 'Text that tells only the status.' },
};

const maskedDirective = new GraphQLDirective({
  name: 'masked',
  description: "Where the episode is held out, only the operator gets this field's real value.",
  locations: [DirectiveLocation.FIELD_DEFINITION],
  args: {
    as: {
      description: 'What everyone else gets.',
      type: new GraphQLNonNull(
        new GraphQLEnumType({
          name: 'MaskedAs',
          description: 'What stands in for a masked value.',
          values: STAND_INS,
        }),
      ),
    },
  },
});

/**
 * Field-level authorization. A field that is declared `masked` is marked in the schema, and gives its stand-in
 * unless its parent says that it is unmasked. Views are masked already, so this is a second lock.
 */
class MaskPlugin<Types extends SchemaTypes> extends BasePlugin<Types> {
  override onOutputFieldConfig(field: PothosOutputFieldConfig<Types>) {
    const { masked } = field.pothosOptions;
    return masked ? { ...field, extensions: { ...field.extensions, maskedAs: masked.as } } : field;
  }

  override wrapResolve(
    resolve: GraphQLFieldResolver<unknown, Types['Context'], object>,
    field: PothosOutputFieldConfig<Types>,
  ): typeof resolve {
    const standIn = field.pothosOptions.masked?.standIn;
    if (!standIn) return resolve;
    return (view, args, context, info) =>
      (view as { masked?: boolean }).masked === false
        ? resolve(view, args, context, info)
        : standIn(view as never);
  }

  override afterBuild(schema: GraphQLSchema): GraphQLSchema {
    const config = schema.toConfig();
    return new GraphQLSchema({ ...config, directives: [...config.directives, maskedDirective] });
  }
}

export const MASK_PLUGIN = 'mask';

SchemaBuilder.registerPlugin(MASK_PLUGIN, MaskPlugin, { v3: () => ({}) });
