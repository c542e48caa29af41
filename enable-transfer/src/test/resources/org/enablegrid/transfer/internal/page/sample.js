const sample = data;
