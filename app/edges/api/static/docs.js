SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#api",
  validatorUrl: null,
  defaultModelsExpandDepth: 0,
  deepLinking: true,
  tryItOutEnabled: true,
});
