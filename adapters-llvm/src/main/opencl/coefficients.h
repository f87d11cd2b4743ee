// Printed by fit_coefficients.py. Polynomials list the highest power first.

#if BITS == 32
#define LN2_1 0x1.62e43p-1f
#define LN2_2 -0x1.05c61p-29f
#define LN2_SHORT 0x1.62e4p-1f
#define LN2_REST 0x1.7f7d1cp-20f
#define LOG10_2_SHORT 0x1.3442p-2f
#define LOG10_2_REST -0x1.95ec1p-19f
#define STIRLING_1 0x1.acfe3ap-2f
#define STIRLING_2 -0x1.e6d052p-27f
#define LN10_1 0x1.26bb1cp+1f
#define LN10_2 -0x1.12aabap-25f
#define TWO_THIRDS_1 0x1.555556p-1f
#define TWO_THIRDS_2 -0x1.555556p-26f
#define HALF_PI_1 0x1.921fb6p+0f
#define HALF_PI_2 -0x1.777a5cp-25f
#define HALF_PI_3 -0x1.ee59dap-50f
#define EXP_TAIL \
  0x1.a1258cp-13f, 0x1.6d43d2p-10f, 0x1.1110ep-7f, \
  0x1.5554e8p-5f, 0x1.555556p-3f, 0x1.p-1f
#define LOG_TAIL \
  0x1.d81032p-3f, 0x1.247a16p-2f, 0x1.9999a4p-2f
#define SIN_TAIL \
  -0x1.9aacep-13f, 0x1.110bf2p-7f, -0x1.555552p-3f
#define COS_TAIL \
  0x1.9a5072p-16f, -0x1.6c0da8p-10f, 0x1.55554cp-5f, \
  -0x1.p-1f
#define ASIN_TAIL \
  0x1.13fed4p-5f, 0x1.18f91ep-6f, 0x1.fd8da2p-6f, \
  0x1.6d5bbap-5f, 0x1.33343p-4f, 0x1.555554p-3f
#define ATAN_TAIL \
  -0x1.38de56p-9f, 0x1.ba9f66p-7f, -0x1.25dc12p-5f, \
  0x1.0001c6p-4f, -0x1.6295f8p-4f, 0x1.c3f168p-4f, \
  -0x1.246cd2p-3f, 0x1.99983cp-3f, -0x1.555554p-2f
#define SCALED_ERFC \
  -0x1.5c1de4p-12f, -0x1.02fb3cp-11f, 0x1.93f4b8p-9f, \
  -0x1.3f416ep-10f, -0x1.b7b982p-6f, 0x1.e9950ep-4f, \
  -0x1.3deae4p-2f, 0x1.2e326ep-1f, -0x1.c44c48p-1f, \
  0x1.12f21ep+0f
#define CBRT_GUESS \
  -0x1.de1966p-5f, 0x1.bbf74ep-2f, 0x1.405a14p-1f
#define CBRT_OF_STEP \
  0x1.b74498p-6f, 0x1.dd68eap-3f, 0x1.p+0f
#define STIRLING_ABOVE \
  0x1.e2b1bcp-9f, 0x1.44327ap-4f, 0x1.85c1cep-3f, \
  0x1.555556p-4f
#define STIRLING_BELOW \
  0x1.022464p-4f, 0x1.047c52p+0f, 0x1.28959cp+1f, \
  0x1.p+0f
#define LGAMMA_ABOVE \
  0x1.d5ea52p-7f, 0x1.cf55bp-3f, 0x1.6fcfacp-1f, \
  0x1.2788dp-1f
#define LGAMMA_BELOW \
  0x1.ee5218p-9f, 0x1.06abb6p-3f, 0x1.a9fb26p-1f, \
  0x1.ab611p+0f, 0x1.p+0f
#define ERF_ABOVE \
  0x1.13347ap-19f, 0x1.2a4acp-12f, 0x1.ebe57p-9f, \
  0x1.afc8aap-5f, 0x1.85608cp-3f, 0x1.20dd74p+0f
#define ERF_BELOW \
  0x1.3f6426p-15f, 0x1.2fe336p-10f, 0x1.e9aa8ap-7f, \
  0x1.d2e6fep-4f, 0x1.00ef7ep-1f, 0x1.p+0f
#define TWICE_EXP2 \
  0x1.5ec866p-9f, 0x1.3cbf6p-6f, 0x1.c6afeep-4f, \
  0x1.ebfa4cp-2f, 0x1.62e43p+0f
#else
#define LN2_1 0x1.62e42fefa39efp-1
#define LN2_2 0x1.abc9e3b39803fp-56
#define LN2_SHORT 0x1.62e42fefa38p-1
#define LN2_REST 0x1.ef35793c7673p-45
#define LOG10_2_SHORT 0x1.34413509f78p-2
#define LOG10_2_REST 0x1.fef311f12b358p-46
#define STIRLING_1 0x1.acfe390c97d69p-2
#define STIRLING_2 0x1.3494bc9001442p-56
#define LN10_1 0x1.26bb1bbb55516p+1
#define LN10_2 -0x1.f48ad494ea3e9p-53
#define TWO_THIRDS_1 0x1.5555555555555p-1
#define TWO_THIRDS_2 0x1.5555555555555p-55
#define HALF_PI_1 0x1.921fb54442d18p+0
#define HALF_PI_2 0x1.1a62633145c07p-54
#define HALF_PI_3 -0x1.f1976b7ed8fbcp-110
#define EXP_TAIL \
  0x1.1f7350a074033p-29, 0x1.af4e70dd7207dp-26, 0x1.27e4db3f36203p-22, \
  0x1.71de01f07539bp-19, 0x1.a01a01a6e448ep-16, 0x1.a01a01abfc8ddp-13, \
  0x1.6c16c16c162bfp-10, 0x1.11111111100b6p-7, 0x1.5555555555556p-5, \
  0x1.5555555555557p-3, 0x1.p-1
#define LOG_TAIL \
  0x1.e0499f72e39b9p-4, 0x1.df7a2eafecf14p-4, 0x1.1118d458653bcp-3, \
  0x1.3b1395976d2fp-3, 0x1.745d177b22bcfp-3, 0x1.c71c71c6ea01fp-3, \
  0x1.2492492492524p-2, 0x1.999999999999ap-2
#define SIN_TAIL \
  0x1.5dfa4399a5f77p-33, -0x1.ae5fdbc5929d5p-26, 0x1.71de3768b91acp-19, \
  -0x1.a01a019e5ff52p-13, 0x1.1111111110b1ap-7, -0x1.5555555555554p-3
#define COS_TAIL \
  -0x1.8fe62fc7d02cdp-37, 0x1.1eea5d78590eap-29, -0x1.27e4f8b9b02a2p-22, \
  0x1.a01a019daf354p-16, -0x1.6c16c16c15bd9p-10, 0x1.555555555555p-5, \
  -0x1.p-1
#define ASIN_TAIL \
  0x1.d72b2bc8155f8p-6, -0x1.e6aaa8a0a04ccp-7, 0x1.1d189408314eep-6, \
  0x1.65a9c4dfcf8b2p-8, 0x1.52420b04b37bep-7, 0x1.782651caa6547p-7, \
  0x1.c9cf07674736ap-7, 0x1.1c4d35cf95421p-6, 0x1.6e8bb1c8209a2p-6, \
  0x1.f1c71c1db0623p-6, 0x1.6db6db6e31f13p-5, 0x1.3333333332ecap-4, \
  0x1.5555555555556p-3
#define ATAN_TAIL \
  -0x1.8d087295ab9f4p-17, 0x1.1f0adb240a1fbp-13, -0x1.8a2f3ae537bb1p-11, \
  0x1.57cc888719aap-9, -0x1.aef1a8e977bf8p-8, 0x1.a1fe88baf72d4p-7, \
  -0x1.4b974a27ac39fp-6, 0x1.c3ac54a572735p-6, -0x1.147b2825d82f6p-5, \
  0x1.3d3f26d5ea7ffp-5, -0x1.60ebd1489b946p-5, 0x1.854a7b99af61dp-5, \
  -0x1.af00bd568a3d2p-5, 0x1.e1dc0d7679adcp-5, -0x1.1110bfea8ed5ep-4, \
  0x1.3b13aaf4aba4ap-4, -0x1.745d16f26d0a3p-4, 0x1.c71c71c472843p-4, \
  -0x1.249249248c7dap-3, 0x1.99999999998f9p-3, -0x1.5555555555555p-2
#define SCALED_ERFC \
  0x1.d53caf9526a66p-33, -0x1.22136bbe8d5bbp-30, -0x1.cc4091a87bb61p-28, \
  0x1.4fa73ab5b29bcp-31, 0x1.a0108b976cb1dp-25, 0x1.6f6fa97aa4eb8p-25, \
  -0x1.f2038423c86a5p-23, -0x1.b274dd7075e6fp-22, 0x1.0bef283ac44cbp-20, \
  0x1.72e4d353d5cbep-19, -0x1.3eb304d20729dp-18, -0x1.251841dba6691p-16, \
  0x1.fdfee6fcc286fp-16, 0x1.c325133f9444ep-14, -0x1.2238fc3ed9c5dp-12, \
  -0x1.1f78e0ab91081p-11, 0x1.8dae3a21887bbp-9, -0x1.3dd3e716a557dp-10, \
  -0x1.b78993d6a7aafp-6, 0x1.e995f11b181fcp-4, -0x1.3deb21415dd02p-2, \
  0x1.2e326945de2adp-1, -0x1.c44c471baa376p-1, 0x1.12f21ddd9f5e2p+0
#define CBRT_GUESS \
  -0x1.6254d5208eb99p-9, 0x1.e346250683378p-6, -0x1.1d2e558db1d25p-3, \
  0x1.8026ac948a766p-2, -0x1.4f65258278179p-1, 0x1.e33114033c8b7p-1, \
  0x1.cb68f94b94beap-2
#define CBRT_OF_STEP \
  0x1.b744985853524p-6, 0x1.dd68e9bbaedb3p-3, 0x1.p+0
#define STIRLING_ABOVE \
  0x1.60da82addaec8p-6, 0x1.dd9f2c13fe5p+0, 0x1.92bdb6478f09cp+4, \
  0x1.c1c40084a0795p+6, 0x1.ace596dcd91a6p+7, 0x1.87b803b111b31p+7, \
  0x1.6727679f10486p+6, 0x1.48f7f8696c22fp+4, 0x1.176ffd4bd2b04p+1, \
  0x1.5555555555555p-4
#define STIRLING_BELOW \
  0x1.efec67724fa32p-2, 0x1.be57127d61e89p+4, 0x1.4e53107d3a222p+8, \
  0x1.632033b8977bdp+10, 0x1.4a81801058606p+11, 0x1.2a0a104f06b32p+11, \
  0x1.0f5e37a31f4d3p+10, 0x1.ef2ebf8817388p+7, 0x1.a3b0847a4490ep+4, \
  0x1.p+0
#define LGAMMA_ABOVE \
  0x1.01df3c35a09dp-15, 0x1.2d49b0551cc81p-9, 0x1.5dbf8e00f03f6p-5, \
  0x1.438c10f0c3fa7p-2, 0x1.1d104365dde53p+0, 0x1.fbf5318d0f057p+0, \
  0x1.b8db9e8770337p+0, 0x1.2788cfc6fb619p-1
#define LGAMMA_BELOW \
  0x1.98754790a2bb9p-18, 0x1.91c45577401d2p-11, 0x1.5c388496e78c2p-6, \
  0x1.d2f5c3dd7e07p-3, 0x1.2c183bd3c11a4p+0, 0x1.960d33f263549p+1, \
  0x1.2773a85458b6ap+2, 0x1.b444c8887f208p+1, 0x1.p+0
#define ERF_ABOVE \
  0x1.b2a83719f1254p-68, 0x1.881ef22185b23p-57, 0x1.3d58831dd49e3p-49, \
  0x1.714ef458376dep-43, 0x1.3403c77f85d11p-37, 0x1.59317b94bc29bp-32, \
  0x1.516b0554b548ep-27, 0x1.cfefbb2f2b35bp-23, 0x1.30fb69a2b2114p-18, \
  0x1.06248dbce318ep-14, 0x1.d9f56b27bbc78p-11, 0x1.cff2af96f1b3fp-8, \
  0x1.124ae1c012edep-4, 0x1.c4359210f93bbp-3, 0x1.20dd750429b6dp+0
#define ERF_BELOW \
  0x1.b28489e24a5f4p-62, 0x1.a979544945f0bp-53, 0x1.6da1845b41d4fp-46, \
  0x1.60244a535f005p-40, 0x1.dda62774bdc08p-35, 0x1.ef7464ba0368bp-30, \
  0x1.9847300d7bdcbp-25, 0x1.0fc5f38e4438fp-20, 0x1.254aee57ac37ap-16, \
  0x1.fd84640ea32p-13, 0x1.5dca1556fb133p-9, 0x1.6f2bd20963243p-6, \
  0x1.15e28aebe75dfp-3, 0x1.0edb4edec82a7p-1, 0x1.p+0
#endif

// The binary digits of 2/pi, after 64 zeros.
#define TWO_OVER_PI_WORDS \
  0x0000000000000000UL, 0xa2f9836e4e441529UL, 0xfc2757d1f534ddc0UL, 0xdb6295993c439041UL, \
  0xfe5163abdebbc561UL, 0xb7246e3a424dd2e0UL, 0x06492eea09d1921cUL, 0xfe1deb1cb129a73eUL, \
  0xe88235f52ebb4484UL, 0xe99c7026b45f7e41UL, 0x3991d639835339f4UL, 0x9c845f8bbdf9283bUL, \
  0x1ff897ffde05980fUL, 0xef2f118b5a0a6d1fUL, 0x6d367ecf27cb09b7UL, 0x4f463f669e5fea2dUL, \
  0x7527bac7ebe5f17bUL, 0x3d0739f78a5292eaUL, 0x6bfb5fb11f8d5d08UL, 0x56033046fc7b6babUL
