const Joi = require("joi");

const schema = Joi.object({
  email: Joi.string().email().required(),
  site: Joi.string().uri({ scheme: "https" }),
  born: Joi.date().iso().max("2020-01-01"),
  key: Joi.binary().encoding("hex").length(2),
  tags: Joi.array().items(Joi.string().lowercase()).unique().default([]),
});
console.log(schema.validate({ email: "zoë@bücher.com", born: "1990-05-06", key: "cafe", tags: ["A"] }));
const { error } = schema.validate({ site: "ftp://a", born: "2030-01-01", tags: ["a", "A"] }, { abortEarly: false });
console.log(error.details.map(({ message }) => message));
