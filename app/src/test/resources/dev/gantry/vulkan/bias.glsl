const float BIAS = 100;
