/* Written by find_used.py: the functions of LLVM that Fanjet runs. */
SECTIONS {
  .text.used : { *libllvm_sys-*.rlib:*(.text.startup .text.LLVM*
    .text._Z1* .text._Z24* .text._ZL10LowerSt* .text._ZL10LowerX* .text._ZL10c* .text._ZL10f* .text._ZL10g*
    .text._ZL10t* .text._ZL10w* .text._ZL11C* .text._ZL11F* .text._ZL11a* .text._ZL11c* .text._ZL11expandB*
    .text._ZL11getD* .text._ZL11getE* .text._ZL11getF* .text._ZL11getN* .text._ZL11l* .text._ZL11pa* .text._ZL11pe*
    .text._ZL11si* .text._ZL12L* .text._ZL12R* .text._ZL12c* .text._ZL12fi* .text._ZL12getE* .text._ZL12getN*
    .text._ZL12getS* .text._ZL12h* .text._ZL12i* .text._ZL12m* .text._ZL12o* .text._ZL12p* .text._ZL12reg* .text._ZL12s*
    .text._ZL13A* .text._ZL13D* .text._ZL13E* .text._ZL13M* .text._ZL13b* .text._ZL13c* .text._ZL13foldX*
    .text._ZL13getA* .text._ZL13getF* .text._ZL13getX* .text._ZL13i* .text._ZL13l* .text._ZL13m* .text._ZL13pu*
    .text._ZL13ru* .text._ZL13s* .text._ZL13u* .text._ZL14* .text._ZL15A* .text._ZL15Co* .text._ZL15D* .text._ZL15R*
    .text._ZL15c* .text._ZL15ext* .text._ZL15foldF* .text._ZL15foldM* .text._ZL15fu* .text._ZL15getV* .text._ZL15i*
    .text._ZL15ma* .text._ZL15s* .text._ZL16A* .text._ZL16B* .text._ZL16Cl* .text._ZL16E* .text._ZL16F* .text._ZL16G*
    .text._ZL16addAt* .text._ZL16addL* .text._ZL16c* .text._ZL16d* .text._ZL16foldA* .text._ZL16g* .text._ZL16i*
    .text._ZL16pa* .text._ZL16s* .text._ZL16t* .text._ZL16w* .text._ZL17B* .text._ZL17F* .text._ZL17G* .text._ZL17X*
    .text._ZL17ca* .text._ZL17combineB* .text._ZL17combineM* .text._ZL17combineS* .text._ZL17combineX* .text._ZL17foldA*
    .text._ZL17foldL* .text._ZL17foldT* .text._ZL17getC* .text._ZL17getE* .text._ZL17getM* .text._ZL17getP*
    .text._ZL17h* .text._ZL17isF* .text._ZL17isL* .text._ZL17m* .text._ZL17r* .text._ZL17s* .text._ZL17z* .text._ZL18C*
    .text._ZL18R* .text._ZL18a* .text._ZL18c* .text._ZL18foldR* .text._ZL18g* .text._ZL18isB* .text._ZL18isFr*
    .text._ZL18isI* .text._ZL18m* .text._ZL18n* .text._ZL18r* .text._ZL18si* .text._ZL18t* .text._ZL18v* .text._ZL19C*
    .text._ZL19LowerT* .text._ZL19ad* .text._ZL19ca* .text._ZL19comb* .text._ZL19computeK* .text._ZL19do* .text._ZL19em*
    .text._ZL19foldA* .text._ZL19getG* .text._ZL19getS* .text._ZL19h* .text._ZL19is* .text._ZL19mat* .text._ZL19p*
    .text._ZL19s* .text._ZL19t* .text._ZL19w* .text._ZL20G* .text._ZL20combineA* .text._ZL20combineB* .text._ZL20cr*
    .text._ZL20em* .text._ZL20getE* .text._ZL20getI* .text._ZL20getM* .text._ZL20getR* .text._ZL20in* .text._ZL20isA*
    .text._ZL20m* .text._ZL21B* .text._ZL21C* .text._ZL21S* .text._ZL21a* .text._ZL21b* .text._ZL21ca* .text._ZL21com*
    .text._ZL21di* .text._ZL21e* .text._ZL21fa* .text._ZL21foldB* .text._ZL21foldF* .text._ZL21foldL* .text._ZL21getI*
    .text._ZL21getL* .text._ZL21getN* .text._ZL21h* .text._ZL21mak* .text._ZL21me* .text._ZL21s* .text._ZL21t*
    .text._ZL21up* .text._ZL22C* .text._ZL22H* .text._ZL22LowerS* .text._ZL22b* .text._ZL22ca* .text._ZL22col*
    .text._ZL22combineA* .text._ZL22combineB* .text._ZL22combineCa* .text._ZL22combineM* .text._ZL22combineS*
    .text._ZL22combineV* .text._ZL22computeK* .text._ZL22e* .text._ZL22getT* .text._ZL22in* .text._ZL22isF*
    .text._ZL22isR* .text._ZL22it* .text._ZL22m* .text._ZL22s* .text._ZL22v* .text._ZL23E* .text._ZL23M* .text._ZL23a*
    .text._ZL23b* .text._ZL23c* .text._ZL23fo* .text._ZL23l* .text._ZL23m* .text._ZL23s* .text._ZL24combineA*
    .text._ZL24combineS* .text._ZL24combineX* .text._ZL24comp* .text._ZL24con* .text._ZL24foldX* .text._ZL24getC*
    .text._ZL24getK* .text._ZL24getR* .text._ZL24in* .text._ZL24pl* .text._ZL24s* .text._ZL24t* .text._ZL24v*
    .text._ZL25C* .text._ZL25P* .text._ZL25U* .text._ZL25com* .text._ZL25e* .text._ZL25f* .text._ZL25getJ*
    .text._ZL25getP* .text._ZL25getR* .text._ZL25getT* .text._ZL25in* .text._ZL25l* .text._ZL25o* .text._ZL25p*
    .text._ZL25se* .text._ZL25simplifyA* .text._ZL25simplifySe* .text._ZL25t* .text._ZL26S* .text._ZL26g* .text._ZL26i*
    .text._ZL26r* .text._ZL26s* .text._ZL27I* .text._ZL27P* .text._ZL27c* .text._ZL27f* .text._ZL27g* .text._ZL27in*
    .text._ZL27l* .text._ZL27su* .text._ZL28C* .text._ZL28L* .text._ZL28c* .text._ZL28f* .text._ZL28getF*
    .text._ZL28getT* .text._ZL28i* .text._ZL29a* .text._ZL29con* .text._ZL29f* .text._ZL29g* .text._ZL29i* .text._ZL29p*
    .text._ZL29s* .text._ZL30I* .text._ZL30c* .text._ZL30e* .text._ZL30f* .text._ZL30g* .text._ZL30h* .text._ZL30i*
    .text._ZL30m* .text._ZL30s* .text._ZL31in* .text._ZL31p* .text._ZL31s* .text._ZL32* .text._ZL33a* .text._ZL33comp*
    .text._ZL33g* .text._ZL33i* .text._ZL33s* .text._ZL34i* .text._ZL35a* .text._ZL35g* .text._ZL35in* .text._ZL36i*
    .text._ZL36s* .text._ZL37i* .text._ZL38i* .text._ZL39* .text._ZL40h* .text._ZL40i* .text._ZL41* .text._ZL42f*
    .text._ZL42i* .text._ZL43* .text._ZL44* .text._ZL45* .text._ZL46i* .text._ZL47* .text._ZL48* .text._ZL49*
    .text._ZL4F* .text._ZL5* .text._ZL60* .text._ZL62* .text._ZL6i* .text._ZL7A* .text._ZL7F* .text._ZL7pa* .text._ZL7r*
    .text._ZL8B* .text._ZL8E* .text._ZL8S* .text._ZL8f* .text._ZL8g* .text._ZL8w* .text._ZL9*
    .text._ZN12_GLOBAL__N_110W* .text._ZN12_GLOBAL__N_111* .text._ZN12_GLOBAL__N_112Co* .text._ZN12_GLOBAL__N_112Ex*
    .text._ZN12_GLOBAL__N_112Fi* .text._ZN12_GLOBAL__N_112L* .text._ZN12_GLOBAL__N_112O* .text._ZN12_GLOBAL__N_112P*
    .text._ZN12_GLOBAL__N_112l* .text._ZN12_GLOBAL__N_112p* .text._ZN12_GLOBAL__N_113Ca* .text._ZN12_GLOBAL__N_113Co*
    .text._ZN12_GLOBAL__N_113Dy* .text._ZN12_GLOBAL__N_113F* .text._ZN12_GLOBAL__N_113I* .text._ZN12_GLOBAL__N_113MP*
    .text._ZN12_GLOBAL__N_113R* .text._ZN12_GLOBAL__N_113S* .text._ZN12_GLOBAL__N_113X* .text._ZN12_GLOBAL__N_114*
    .text._ZN12_GLOBAL__N_115De* .text._ZN12_GLOBAL__N_115Fi* .text._ZN12_GLOBAL__N_115I* .text._ZN12_GLOBAL__N_115Li*
    .text._ZN12_GLOBAL__N_115Low* .text._ZN12_GLOBAL__N_115MachineC* .text._ZN12_GLOBAL__N_115MachineL*
    .text._ZN12_GLOBAL__N_115MemoryB* .text._ZN12_GLOBAL__N_115O* .text._ZN12_GLOBAL__N_115Pos*
    .text._ZN12_GLOBAL__N_115R* .text._ZN12_GLOBAL__N_115VectorLegalizer1* .text._ZN12_GLOBAL__N_115VectorLegalizer24*
    .text._ZN12_GLOBAL__N_115Vi* .text._ZN12_GLOBAL__N_115W* .text._ZN12_GLOBAL__N_115X* .text._ZN12_GLOBAL__N_116At*
    .text._ZN12_GLOBAL__N_116C* .text._ZN12_GLOBAL__N_116E* .text._ZN12_GLOBAL__N_116G* .text._ZN12_GLOBAL__N_116H*
    .text._ZN12_GLOBAL__N_116Ma* .text._ZN12_GLOBAL__N_116S* .text._ZN12_GLOBAL__N_116Wo* .text._ZN12_GLOBAL__N_116X86M*
    .text._ZN12_GLOBAL__N_116e* .text._ZN12_GLOBAL__N_117Co* .text._ZN12_GLOBAL__N_117I* .text._ZN12_GLOBAL__N_117M*
    .text._ZN12_GLOBAL__N_117P* .text._ZN12_GLOBAL__N_117R* .text._ZN12_GLOBAL__N_117SC* .text._ZN12_GLOBAL__N_117Sch*
    .text._ZN12_GLOBAL__N_117St* .text._ZN12_GLOBAL__N_117Sy* .text._ZN12_GLOBAL__N_117X* .text._ZN12_GLOBAL__N_118At*
    .text._ZN12_GLOBAL__N_118Br* .text._ZN12_GLOBAL__N_118C* .text._ZN12_GLOBAL__N_118E* .text._ZN12_GLOBAL__N_118Loc*
    .text._ZN12_GLOBAL__N_118LoopS* .text._ZN12_GLOBAL__N_118N* .text._ZN12_GLOBAL__N_118O* .text._ZN12_GLOBAL__N_118PH*
    .text._ZN12_GLOBAL__N_118R* .text._ZN12_GLOBAL__N_118V* .text._ZN12_GLOBAL__N_118X* .text._ZN12_GLOBAL__N_119E*
    .text._ZN12_GLOBAL__N_119F* .text._ZN12_GLOBAL__N_119L* .text._ZN12_GLOBAL__N_119Pro* .text._ZN12_GLOBAL__N_119Ps*
    .text._ZN12_GLOBAL__N_119Saf* .text._ZN12_GLOBAL__N_119St* .text._ZN12_GLOBAL__N_119T* .text._ZN12_GLOBAL__N_119X*
    .text._ZN12_GLOBAL__N_120FE* .text._ZN12_GLOBAL__N_120Ins* .text._ZN12_GLOBAL__N_120Ma* .text._ZN12_GLOBAL__N_120Me*
    .text._ZN12_GLOBAL__N_120S* .text._ZN12_GLOBAL__N_120U* .text._ZN12_GLOBAL__N_120X* .text._ZN12_GLOBAL__N_121Ad*
    .text._ZN12_GLOBAL__N_121Ca* .text._ZN12_GLOBAL__N_121D* .text._ZN12_GLOBAL__N_121E* .text._ZN12_GLOBAL__N_121G*
    .text._ZN12_GLOBAL__N_121I* .text._ZN12_GLOBAL__N_121Li* .text._ZN12_GLOBAL__N_121M* .text._ZN12_GLOBAL__N_121Po*
    .text._ZN12_GLOBAL__N_121S* .text._ZN12_GLOBAL__N_121Vi* .text._ZN12_GLOBAL__N_121X86C*
    .text._ZN12_GLOBAL__N_121X86D* .text._ZN12_GLOBAL__N_121X86E* .text._ZN12_GLOBAL__N_121X86F*
    .text._ZN12_GLOBAL__N_121X86O* .text._ZN12_GLOBAL__N_122E* .text._ZN12_GLOBAL__N_122Ma* .text._ZN12_GLOBAL__N_122X*
    .text._ZN12_GLOBAL__N_123E* .text._ZN12_GLOBAL__N_123P* .text._ZN12_GLOBAL__N_123R* .text._ZN12_GLOBAL__N_123S*
    .text._ZN12_GLOBAL__N_123TailD* .text._ZN12_GLOBAL__N_123X86C* .text._ZN12_GLOBAL__N_123p*
    .text._ZN12_GLOBAL__N_124C* .text._ZN12_GLOBAL__N_124D* .text._ZN12_GLOBAL__N_124E* .text._ZN12_GLOBAL__N_124M*
    .text._ZN12_GLOBAL__N_124P* .text._ZN12_GLOBAL__N_124R* .text._ZN12_GLOBAL__N_124S* .text._ZN12_GLOBAL__N_124T*
    .text._ZN12_GLOBAL__N_124X86A* .text._ZN12_GLOBAL__N_124X86Fi* .text._ZN12_GLOBAL__N_124X86Fl*
    .text._ZN12_GLOBAL__N_125C* .text._ZN12_GLOBAL__N_125O* .text._ZN12_GLOBAL__N_125P* .text._ZN12_GLOBAL__N_125R*
    .text._ZN12_GLOBAL__N_125S* .text._ZN12_GLOBAL__N_125T* .text._ZN12_GLOBAL__N_125X*
    .text._ZN12_GLOBAL__N_126ConstantH* .text._ZN12_GLOBAL__N_126D* .text._ZN12_GLOBAL__N_126G*
    .text._ZN12_GLOBAL__N_126Ind* .text._ZN12_GLOBAL__N_126P* .text._ZN12_GLOBAL__N_126Si* .text._ZN12_GLOBAL__N_126X*
    .text._ZN12_GLOBAL__N_127M* .text._ZN12_GLOBAL__N_127U* .text._ZN12_GLOBAL__N_127X* .text._ZN12_GLOBAL__N_128C*
    .text._ZN12_GLOBAL__N_128M* .text._ZN12_GLOBAL__N_128X* .text._ZN12_GLOBAL__N_129C* .text._ZN12_GLOBAL__N_129X*
    .text._ZN12_GLOBAL__N_130* .text._ZN12_GLOBAL__N_131P* .text._ZN12_GLOBAL__N_131T* .text._ZN12_GLOBAL__N_131X86L*
    .text._ZN12_GLOBAL__N_131X86SpeculativeLoadHardeningPass2*
    .text._ZN12_GLOBAL__N_131X86SpeculativeLoadHardeningPassD* .text._ZN12_GLOBAL__N_132* .text._ZN12_GLOBAL__N_133P*
    .text._ZN12_GLOBAL__N_133U* .text._ZN12_GLOBAL__N_133X* .text._ZN12_GLOBAL__N_134P* .text._ZN12_GLOBAL__N_134S*
    .text._ZN12_GLOBAL__N_136* .text._ZN12_GLOBAL__N_137* .text._ZN12_GLOBAL__N_138* .text._ZN12_GLOBAL__N_13FPS9*
    .text._ZN12_GLOBAL__N_140* .text._ZN12_GLOBAL__N_144* .text._ZN12_GLOBAL__N_14C* .text._ZN12_GLOBAL__N_14K*
    .text._ZN12_GLOBAL__N_16L* .text._ZN12_GLOBAL__N_16M* .text._ZN12_GLOBAL__N_16l* .text._ZN12_GLOBAL__N_17*
    .text._ZN12_GLOBAL__N_18E* .text._ZN12_GLOBAL__N_18J* .text._ZN12_GLOBAL__N_18e* .text._ZN12_GLOBAL__N_19E*
    .text._ZN12_GLOBAL__N_19I* .text._ZN12_GLOBAL__N_19P* .text._ZN15LiveDebugValues16InstrRefBasedLDV12*
    .text._ZN15LiveDebugValues16InstrRefBasedLDVC* .text._ZN15LiveDebugValues16InstrRefBasedLDVD* .text._ZN23*
    .text._ZN29* .text._ZN4llvm10Al* .text._ZN4llvm10As* .text._ZN4llvm10B* .text._ZN4llvm10Callb* .text._ZN4llvm10Co*
    .text._ZN4llvm10DI* .text._ZN4llvm10Da* .text._ZN4llvm10EHStreamerC* .text._ZN4llvm10EHStreamerD*
    .text._ZN4llvm10Fo* .text._ZN4llvm10Fr* .text._ZN4llvm10L* .text._ZN4llvm10MCF* .text._ZN4llvm10MCStreamer11*
    .text._ZN4llvm10MCStreamer12* .text._ZN4llvm10MCStreamer13* .text._ZN4llvm10MCStreamer14*
    .text._ZN4llvm10MCStreamer15* .text._ZN4llvm10MCStreamer16g* .text._ZN4llvm10MCStreamer19emitS*
    .text._ZN4llvm10MCStreamer28* .text._ZN4llvm10MCStreamer5* .text._ZN4llvm10MCStreamer6* .text._ZN4llvm10MCStreamer9*
    .text._ZN4llvm10MCStreamerC* .text._ZN4llvm10MCStreamerD* .text._ZN4llvm10MI* .text._ZN4llvm10Mo*
    .text._ZN4llvm10Ret* .text._ZN4llvm10SI* .text._ZN4llvm10Se* .text._ZN4llvm10Sp* .text._ZN4llvm10St*
    .text._ZN4llvm10Sw* .text._ZN4llvm10Te* .text._ZN4llvm10TimeR* .text._ZN4llvm10TimerGroupC* .text._ZN4llvm10UI*
    .text._ZN4llvm10Und* .text._ZN4llvm10Vi* .text._ZN4llvm10X* .text._ZN4llvm10a* .text._ZN4llvm10bfi_detail13*
    .text._ZN4llvm10f* .text._ZN4llvm10h* .text._ZN4llvm10make_rangeINS_11df_iteratorIPN*
    .text._ZN4llvm10make_rangeINS_11p* .text._ZN4llvm10make_rangeIS* .text._ZN4llvm10p* .text._ZN4llvm11AP*
    .text._ZN4llvm11AttrBuilder1* .text._ZN4llvm11AttrBuilderC* .text._ZN4llvm11B* .text._ZN4llvm11Co*
    .text._ZN4llvm11E* .text._ZN4llvm11F* .text._ZN4llvm11GE* .text._ZN4llvm11GlobalV* .text._ZN4llvm11Instr*
    .text._ZN4llvm11Integ* .text._ZN4llvm11IntervalMapINS_9*
    .text._ZN4llvm11IntervalMapIlSt9monostateLj8ENS_23IntervalMapHalfOpenInfoIlEEE1*
    .text._ZN4llvm11IntervalMapIlSt9monostateLj8ENS_23IntervalMapHalfOpenInfoIlEEE5*
    .text._ZN4llvm11IntervalMapIlSt9monostateLj8ENS_23IntervalMapHalfOpenInfoIlEEE6*
    .text._ZN4llvm11IntervalMapIlSt9monostateLj8ENS_23IntervalMapHalfOpenInfoIlEEE8iteratorm* .text._ZN4llvm11L*
    .text._ZN4llvm11M* .text._ZN4llvm11PassBuilder1* .text._ZN4llvm11PassBuilder20* .text._ZN4llvm11PassBuilder21*
    .text._ZN4llvm11PassBuilder22buildD* .text._ZN4llvm11PassBuilder22r* .text._ZN4llvm11PassBuilder24*
    .text._ZN4llvm11PassBuilder25* .text._ZN4llvm11PassBuilderC* .text._ZN4llvm11PassBuilderD*
    .text._ZN4llvm11PassManagerINS_6ModuleENS_15AnalysisManagerIS1_JEEEJEE3*
    .text._ZN4llvm11PassManagerINS_6ModuleENS_15AnalysisManagerIS1_JEEEJEE7addPassINS_27*
    .text._ZN4llvm11PassManagerINS_8FunctionENS_15AnalysisManagerIS1_JEEEJEE3*
    .text._ZN4llvm11PassManagerINS_8FunctionENS_15AnalysisManagerIS1_JEEEJEE7addPassINS_12*
    .text._ZN4llvm11PassManagerINS_8FunctionENS_15AnalysisManagerIS1_JEEEJEE7addPassINS_15*
    .text._ZN4llvm11PassManagerINS_8FunctionENS_15AnalysisManagerIS1_JEEEJEED* .text._ZN4llvm11Po* .text._ZN4llvm11R*
    .text._ZN4llvm11SC* .text._ZN4llvm11Sc* .text._ZN4llvm11SlotI* .text._ZN4llvm11SmallVectorINS_5*
    .text._ZN4llvm11SmallVectorINS_7S* .text._ZN4llvm11SmallVectorIPK* .text._ZN4llvm11SmallVectorIPNS_8*
    .text._ZN4llvm11SmallVectorISt4* .text._ZN4llvm11SmallVectorISt6* .text._ZN4llvm11Sp* .text._ZN4llvm11Va*
    .text._ZN4llvm11depth_firstIPN* .text._ZN4llvm11df_iteratorIPNS_1* .text._ZN4llvm11df_iteratorIPNS_8*
    .text._ZN4llvm11i* .text._ZN4llvm11po_iteratorINS_7* .text._ZN4llvm11po_iteratorIP* .text._ZN4llvm11raw_ostream11*
    .text._ZN4llvm11raw_ostream16* .text._ZN4llvm11raw_ostream5* .text._ZN4llvm11raw_ostreamD*
    .text._ZN4llvm11raw_ostreamlsEm* .text._ZN4llvm11si* .text._ZN4llvm11stable_sortIRNS_11* .text._ZN4llvm11t*
    .text._ZN4llvm11x* .text._ZN4llvm12At* .text._ZN4llvm12B* .text._ZN4llvm12Cm* .text._ZN4llvm12Co*
    .text._ZN4llvm12Deb* .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapINS_12*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapINS_14* .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapINS_15*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapINS_3* .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapINS_7*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapINS_8RegisterENS_11*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapINS_8RegisterENS_13*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapINS_8RegisterENS_6*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapINS_8RegisterEP*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapINS_8RegisterEf*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIPKNS_10A*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIPKNS_10BasicBlockENS*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIPKNS_10BasicBlockEj*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIPKNS_11InstructionEj*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIPKNS_4* .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIPKv*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIPNS_10BasicBlockEPNS_5*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIPNS_10BasicBlockEjLj8*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIPNS_11AnalysisKeyEb*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIPNS_11C* .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIPNS_11M*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIPNS_15*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIPNS_17MachineBasicBlockENS_11SmallVectorIS*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIPNS_17MachineBasicBlockENS_9*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIPNS_5SUnitES*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIPNS_5ValueEP* .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIPv*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapISt4pairINS_10*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapISt4pairIPKNS_4*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapISt4pairIPNS_17*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapISt4pairIPNS_4LoopEiEN*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIiN*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIjNS_6detail13DenseSetEmptyELj4*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIjNS_7* .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIjPN*
    .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIji* .text._ZN4llvm12DenseMapBaseINS_13SmallDenseMapIjj*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIN12_GLOBAL__N_111S*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIN12_GLOBAL__N_18* .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_10M*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_11AssertingVHIK*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_11AssertingVHINS_5* .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_11S*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_12M* .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_12PointerUnionIJPN*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_14PointerIntPairIPKNS_4*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_15AssumptionCache23AffectedValueCallbackVHENS_11SmallVectorINS2_10ResultElemELj1EEENS_12DenseMapInfoIPNS_5ValueEvEENS_6detail12DenseMapPairIS3_S6_EEEES3_S6_SA_SD_E1*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_15S* .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_15T*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_18ValueMapCallbackVHIPKNS_5*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_18ValueMapCallbackVHIPNS_5*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_19* .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_2*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_5* .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_7A*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_8RegisterENS_14*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_8RegisterENS_6*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_8RegisterEP* .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_8RegisterES2*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_8RegisterESt4*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_8RegisterEj* .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_9M*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_9StringRefENS_*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_9StringRefEP*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapINS_9StringRefEj* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPK1*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_10AllocaInstEi*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_10BasicBlockEPN*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_10BasicBlockEi*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_10BasicBlockEj* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_12Li*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_12MCSe*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_12MachineInstrEN*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_12MachineInstrEj*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_17MachineBasicBlockEN1*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_17MachineBasicBlockENS_14*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_17MachineBasicBlockENS_6*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_17MachineBasicBlockENS_9*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_17MachineBasicBlockEP*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_17MachineBasicBlockESt*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_17MachineBasicBlockEZ*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_19* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_4*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_5ValueENS_13*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_5ValueENS_3*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_5ValueENS_7*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_5ValueENS_8*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_5ValueEPNS_14*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_6SDNodeEN* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_8Co*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_8FunctionES*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKNS_8MCSymbolEj* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKj*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPKv*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_10BasicBlockENS_11SmallVectorIj*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_10BasicBlockENS_6*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_10BasicBlockEPNS_11*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_10BasicBlockEPNS_7*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_10BasicBlockEPNS_8*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_10BasicBlockESt* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_10M*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_10StructTypeEN* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_11A*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_11InstructionENS_14*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_11InstructionEPNS_7*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_11M* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_11P*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_12C* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_12F*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_12MachineInstrENS_11*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_12MachineInstrENS_8*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_12MachineInstrEP*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_12MachineInstrEZ*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_12MachineInstrEi*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_12MachineInstrEj*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_13TargetExtTypeES* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_14M*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_15*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_17MachineBasicBlockENS*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_17MachineBasicBlockEP*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_17MachineBasicBlockES*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_4P* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_4TypeESt*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_5SUnitENS_11*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_5ValueEPNS_15*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_5ValueEPNS_18* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_6Mo*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_6S* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_7M*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_7PHINodeENS_1*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_8FunctionENSt*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_8MetadataEP* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_9I*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIPNS_9L*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapISt4pairINS_12ElementCountENS_5*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapISt4pairINS_12ElementCountENS_7*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapISt4pairINS_8*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapISt4pairIPKNS_10BasicBlockEj*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapISt4pairIPKNS_4SCEVEP*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapISt4pairIPNS_11AnalysisKeyEPNS_6*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapISt4pairIPNS_11AnalysisKeyEPNS_8*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapISt4pairIPNS_17* .text._ZN4llvm12DenseMapBaseINS_8DenseMapISt4pairIPNS_4*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapISt4pairIi* .text._ZN4llvm12DenseMapBaseINS_8DenseMapISt4pairIjNS_8*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapISt4pairIjjEN*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapISt5tupleIJNS_9StringRefEjjE*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIiSt1* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIjNS_6*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIjNS_9S* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIjNSt*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIjPNS_11* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIjSt1*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapIjSt6vectorIP* .text._ZN4llvm12DenseMapBaseINS_8DenseMapImN1*
    .text._ZN4llvm12DenseMapBaseINS_8DenseMapImNS_6* .text._ZN4llvm12DenseMapBaseINS_8DenseMapIx*
    .text._ZN4llvm12DenseMapI* .text._ZN4llvm12E* .text._ZN4llvm12F* .text._ZN4llvm12GC* .text._ZN4llvm12Ge*
    .text._ZN4llvm12GlobalObjectD* .text._ZN4llvm12H* .text._ZN4llvm12In* .text._ZN4llvm12KnownFPClass4*
    .text._ZN4llvm12KnownFPClassC* .text._ZN4llvm12Li* .text._ZN4llvm12LoopI* .text._ZN4llvm12M* .text._ZN4llvm12Pas*
    .text._ZN4llvm12PatternMatch1* .text._ZN4llvm12PatternMatch5matchIK*
    .text._ZN4llvm12PatternMatch5matchINS_11InstructionENS0_1*
    .text._ZN4llvm12PatternMatch5matchINS_11InstructionENS0_2*
    .text._ZN4llvm12PatternMatch5matchINS_5ValueENS0_14BinaryOp_matchINS0_14c*
    .text._ZN4llvm12PatternMatch5matchINS_5ValueENS0_14BinaryOp_matchINS0_14s*
    .text._ZN4llvm12PatternMatch5matchINS_5ValueENS0_14BinaryOp_matchINS0_17*
    .text._ZN4llvm12PatternMatch5matchINS_5ValueENS0_14BinaryOp_matchINS0_18*
    .text._ZN4llvm12PatternMatch5matchINS_5ValueENS0_14BinaryOp_matchINS0_7*
    .text._ZN4llvm12PatternMatch5matchINS_5ValueENS0_17* .text._ZN4llvm12PatternMatch5matchINS_5ValueENS0_2*
    .text._ZN4llvm12PatternMatch5matchINS_5ValueENS0_7* .text._ZN4llvm12PatternMatch5matchINS_5ValueENS0_8*
    .text._ZN4llvm12Pr* .text._ZN4llvm12Pt* .text._ZN4llvm12RegA* .text._ZN4llvm12Regs* .text._ZN4llvm12SC*
    .text._ZN4llvm12Sca* .text._ZN4llvm12Se* .text._ZN4llvm12X* .text._ZN4llvm12df* .text._ZN4llvm12fi*
    .text._ZN4llvm12g* .text._ZN4llvm12has* .text._ZN4llvm12il* .text._ZN4llvm12isB* .text._ZN4llvm12scc_iteratorIPK*
    .text._ZN4llvm12si* .text._ZN4llvm13Al* .text._ZN4llvm13An* .text._ZN4llvm13At* .text._ZN4llvm13Ba*
    .text._ZN4llvm13Coa* .text._ZN4llvm13Con* .text._ZN4llvm13Do* .text._ZN4llvm13E* .text._ZN4llvm13FP*
    .text._ZN4llvm13Ge* .text._ZN4llvm13IRBuilderBase10* .text._ZN4llvm13IRBuilderBase11*
    .text._ZN4llvm13IRBuilderBase12* .text._ZN4llvm13IRBuilderBase13* .text._ZN4llvm13IRBuilderBase14*
    .text._ZN4llvm13IRBuilderBase15* .text._ZN4llvm13IRBuilderBase16* .text._ZN4llvm13IRBuilderBase17*
    .text._ZN4llvm13IRBuilderBase18CreateA* .text._ZN4llvm13IRBuilderBase18CreateE* .text._ZN4llvm13IRBuilderBase19*
    .text._ZN4llvm13IRBuilderBase21* .text._ZN4llvm13IRBuilderBase23* .text._ZN4llvm13IRBuilderBase8*
    .text._ZN4llvm13IRBuilderBase9* .text._ZN4llvm13Im* .text._ZN4llvm13LP* .text._ZN4llvm13Leg*
    .text._ZN4llvm13LexicalScopesD* .text._ZN4llvm13Li* .text._ZN4llvm13LoopT* .text._ZN4llvm13MCC* .text._ZN4llvm13MCE*
    .text._ZN4llvm13MDA* .text._ZN4llvm13P* .text._ZN4llvm13SCEVTraversalIN* .text._ZN4llvm13SCEVTraversalIZ*
    .text._ZN4llvm13Sca* .text._ZN4llvm13Sch* .text._ZN4llvm13SmallDenseMapINS_8* .text._ZN4llvm13SmallDenseMapIPK*
    .text._ZN4llvm13SmallDenseMapIPNS_17* .text._ZN4llvm13SmallDenseMapIS* .text._ZN4llvm13SmallDenseMapIj*
    .text._ZN4llvm13Sp* .text._ZN4llvm13Str* .text._ZN4llvm13Ta* .text._ZN4llvm13TinyPtrVectorIN*
    .text._ZN4llvm13X86AsmPrinter1* .text._ZN4llvm13X86AsmPrinter20* .text._ZN4llvm13X86AsmPrinter21*
    .text._ZN4llvm13X86AsmPrinter23* .text._ZN4llvm13X86AsmPrinter3* .text._ZN4llvm13X86AsmPrinterD* .text._ZN4llvm13f*
    .text._ZN4llvm13getM* .text._ZN4llvm13getS* .text._ZN4llvm13i* .text._ZN4llvm13m* .text._ZN4llvm13w*
    .text._ZN4llvm14B* .text._ZN4llvm14Cond* .text._ZN4llvm14ConstantV* .text._ZN4llvm14Del*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_10BasicBlockELb0EEEE10*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_10BasicBlockELb0EEEE11*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_10BasicBlockELb0EEEE13*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_10BasicBlockELb0EEEE15g*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_10BasicBlockELb0EEEE16*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_10BasicBlockELb0EEEE2*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_10BasicBlockELb0EEEE6runDFSILb0EP*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_10BasicBlockELb1EEEE1*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_10BasicBlockELb1EEEE2*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_10BasicBlockELb1EEEE6*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_10BasicBlockELb1EEEE9*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_17MachineBasicBlockELb0EEEE10*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_17MachineBasicBlockELb0EEEE11*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_17MachineBasicBlockELb0EEEE13*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_17MachineBasicBlockELb0EEEE15g*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_17MachineBasicBlockELb0EEEE16*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_17MachineBasicBlockELb0EEEE2*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_17MachineBasicBlockELb0EEEE6runDFSILb0EP*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_17MachineBasicBlockELb1EEEE1*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_17MachineBasicBlockELb1EEEE2*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_17MachineBasicBlockELb1EEEE6runDFSILb0EP*
    .text._ZN4llvm14DomTreeBuilder11SemiNCAInfoINS_17DominatorTreeBaseINS_17MachineBasicBlockELb1EEEE9*
    .text._ZN4llvm14DomTreeBuilder12* .text._ZN4llvm14DomTreeBuilder9* .text._ZN4llvm14DomTreeU* .text._ZN4llvm14F*
    .text._ZN4llvm14Ge* .text._ZN4llvm14Gl* .text._ZN4llvm14Ins* .text._ZN4llvm14J* .text._ZN4llvm14MCO*
    .text._ZN4llvm14MCR* .text._ZN4llvm14MachineO* .text._ZN4llvm14MemoryLocation9* .text._ZN4llvm14Regis*
    .text._ZN4llvm14Ru* .text._ZN4llvm14SC* .text._ZN4llvm14SD* .text._ZN4llvm14Sc* .text._ZN4llvm14Sm*
    .text._ZN4llvm14Sp* .text._ZN4llvm14Sta* .text._ZN4llvm14T* .text._ZN4llvm14V* .text._ZN4llvm14W* .text._ZN4llvm14c*
    .text._ZN4llvm14deleteC* .text._ZN4llvm14gep* .text._ZN4llvm14getM* .text._ZN4llvm14id* .text._ZN4llvm14is*
    .text._ZN4llvm14o* .text._ZN4llvm14r* .text._ZN4llvm15All*
    .text._ZN4llvm15AnalysisManagerINS_13LazyCallGraph3SCCEJRS1_EEC*
    .text._ZN4llvm15AnalysisManagerINS_13LazyCallGraph3SCCEJRS1_EED*
    .text._ZN4llvm15AnalysisManagerINS_4LoopEJRNS_27LoopStandardAnalysisResultsEEEC*
    .text._ZN4llvm15AnalysisManagerINS_4LoopEJRNS_27LoopStandardAnalysisResultsEEED*
    .text._ZN4llvm15AnalysisManagerINS_6* .text._ZN4llvm15AnalysisManagerINS_8* .text._ZN4llvm15AssumptionCache1*
    .text._ZN4llvm15Ba* .text._ZN4llvm15Cap* .text._ZN4llvm15Com* .text._ZN4llvm15ConstantFPRange1*
    .text._ZN4llvm15CtxProfAnalysisC* .text._ZN4llvm15Del* .text._ZN4llvm15Do* .text._ZN4llvm15EL*
    .text._ZN4llvm15ExecutionEngine14* .text._ZN4llvm15ExecutionEngine16a* .text._ZN4llvm15ExecutionEngine2*
    .text._ZN4llvm15ExecutionEngineC* .text._ZN4llvm15ExecutionEngineD* .text._ZN4llvm15Fi* .text._ZN4llvm15Fu*
    .text._ZN4llvm15IR* .text._ZN4llvm15IntervalMapImpl10*
    .text._ZN4llvm15IntervalMapImpl18adjustSiblingSizesINS0_10BranchNodeINS_9*
    .text._ZN4llvm15IntervalMapImpl18adjustSiblingSizesINS0_8* .text._ZN4llvm15IntervalMapImpl4*
    .text._ZN4llvm15IntervalMapImpl8LeafNodeIN* .text._ZN4llvm15IntervalMapImpl8LeafNodeIl*
    .text._ZN4llvm15IntervalMapImpl8NodeBaseISt4pairIN* .text._ZN4llvm15LL* .text._ZN4llvm15LegalizeR*
    .text._ZN4llvm15MCSu* .text._ZN4llvm15MCSy* .text._ZN4llvm15MCT* .text._ZN4llvm15MachineFunction12*
    .text._ZN4llvm15MachineFunction13* .text._ZN4llvm15MachineFunction14* .text._ZN4llvm15MachineFunction15*
    .text._ZN4llvm15MachineFunction16* .text._ZN4llvm15MachineFunction17* .text._ZN4llvm15MachineFunction18*
    .text._ZN4llvm15MachineFunction19* .text._ZN4llvm15MachineFunction20* .text._ZN4llvm15MachineFunction22*
    .text._ZN4llvm15MachineFunction23* .text._ZN4llvm15MachineFunction24* .text._ZN4llvm15MachineFunction28*
    .text._ZN4llvm15MachineFunction29* .text._ZN4llvm15MachineFunction4* .text._ZN4llvm15MachineFunction5*
    .text._ZN4llvm15MachineFunction9* .text._ZN4llvm15MachineFunctionC* .text._ZN4llvm15MachineFunctionD*
    .text._ZN4llvm15Metad* .text._ZN4llvm15Opt* .text._ZN4llvm15Pa* .text._ZN4llvm15Reac* .text._ZN4llvm15Rem*
    .text._ZN4llvm15Ru* .text._ZN4llvm15Sc* .text._ZN4llvm15Sig* .text._ZN4llvm15SimplifyCFGPass3*
    .text._ZN4llvm15SimplifyCFGPassC* .text._ZN4llvm15SmallPtrSetImplIPK* .text._ZN4llvm15SmallPtrSetImplIPN*
    .text._ZN4llvm15SmallPtrSetImplIPv* .text._ZN4llvm15SmallVectorB* .text._ZN4llvm15SmallVectorImplINS_10D*
    .text._ZN4llvm15SmallVectorImplINS_10M* .text._ZN4llvm15SmallVectorImplINS_10c*
    .text._ZN4llvm15SmallVectorImplINS_11R* .text._ZN4llvm15SmallVectorImplINS_11SmallVectorIPNS_1*
    .text._ZN4llvm15SmallVectorImplINS_13L* .text._ZN4llvm15SmallVectorImplINS_13M*
    .text._ZN4llvm15SmallVectorImplINS_14M* .text._ZN4llvm15SmallVectorImplINS_14P*
    .text._ZN4llvm15SmallVectorImplINS_14WeakTrackingVHEE6* .text._ZN4llvm15SmallVectorImplINS_15I*
    .text._ZN4llvm15SmallVectorImplINS_15M* .text._ZN4llvm15SmallVectorImplINS_15S*
    .text._ZN4llvm15SmallVectorImplINS_15T* .text._ZN4llvm15SmallVectorImplINS_17B*
    .text._ZN4llvm15SmallVectorImplINS_18* .text._ZN4llvm15SmallVectorImplINS_19* .text._ZN4llvm15SmallVectorImplINS_20*
    .text._ZN4llvm15SmallVectorImplINS_30DiagnosticInfoOptimizationBase8ArgumentEE1*
    .text._ZN4llvm15SmallVectorImplINS_3E* .text._ZN4llvm15SmallVectorImplINS_3L* .text._ZN4llvm15SmallVectorImplINS_3M*
    .text._ZN4llvm15SmallVectorImplINS_4* .text._ZN4llvm15SmallVectorImplINS_5A*
    .text._ZN4llvm15SmallVectorImplINS_6WeakVHEE6* .text._ZN4llvm15SmallVectorImplINS_7M*
    .text._ZN4llvm15SmallVectorImplINS_7SDValueEE1* .text._ZN4llvm15SmallVectorImplINS_7SDValueEE6a*
    .text._ZN4llvm15SmallVectorImplINS_8RA* .text._ZN4llvm15SmallVectorImplINS_8RegisterEE6insertIP*
    .text._ZN4llvm15SmallVectorImplINS_8RegisterEEa* .text._ZN4llvm15SmallVectorImplINS_8S*
    .text._ZN4llvm15SmallVectorImplINS_9* .text._ZN4llvm15SmallVectorImplIPF* .text._ZN4llvm15SmallVectorImplIPKNS_4*
    .text._ZN4llvm15SmallVectorImplIPKNS_5* .text._ZN4llvm15SmallVectorImplIPNS_10BasicBlockEEa*
    .text._ZN4llvm15SmallVectorImplIPNS_11C* .text._ZN4llvm15SmallVectorImplIPNS_11InstructionEE6r*
    .text._ZN4llvm15SmallVectorImplIPNS_11InstructionEEa* .text._ZN4llvm15SmallVectorImplIPNS_11M*
    .text._ZN4llvm15SmallVectorImplIPNS_12* .text._ZN4llvm15SmallVectorImplIPNS_15*
    .text._ZN4llvm15SmallVectorImplIPNS_17* .text._ZN4llvm15SmallVectorImplIPNS_4LoopEE6insertIN*
    .text._ZN4llvm15SmallVectorImplIPNS_5ValueEE6insertIPN* .text._ZN4llvm15SmallVectorImplIPNS_5ValueEEa*
    .text._ZN4llvm15SmallVectorImplIPNS_6* .text._ZN4llvm15SmallVectorImplIPv*
    .text._ZN4llvm15SmallVectorImplISt10unique_ptrINS_15* .text._ZN4llvm15SmallVectorImplISt10unique_ptrINS_2*
    .text._ZN4llvm15SmallVectorImplISt4pairINS_3* .text._ZN4llvm15SmallVectorImplISt4pairINS_7S*
    .text._ZN4llvm15SmallVectorImplISt4pairIPKNS_4* .text._ZN4llvm15SmallVectorImplISt4pairIPNS_10BasicBlockEN*
    .text._ZN4llvm15SmallVectorImplISt4pairIPNS_14GlobalVariableEN* .text._ZN4llvm15SmallVectorImplISt4pairIjN*
    .text._ZN4llvm15SmallVectorImplISt5tupleIJPK* .text._ZN4llvm15SmallVectorImplISt5tupleIJPNS_10*
    .text._ZN4llvm15SmallVectorImplISt5tupleIJPNS_17* .text._ZN4llvm15SmallVectorImplISt6*
    .text._ZN4llvm15SmallVectorImplIcEa* .text._ZN4llvm15SmallVectorImplIiE1* .text._ZN4llvm15SmallVectorImplIj*
    .text._ZN4llvm15SmallVectorImplImEa* .text._ZN4llvm15SmallVectorImplIt* .text._ZN4llvm15Spa* .text._ZN4llvm15St*
    .text._ZN4llvm15T* .text._ZN4llvm15U* .text._ZN4llvm15ValueA* .text._ZN4llvm15ValueH* .text._ZN4llvm15X*
    .text._ZN4llvm15a* .text._ZN4llvm15callDefaultCtorI2* .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_111*
    .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_112* .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_113*
    .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_114* .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_115*
    .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_116* .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_118*
    .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_119* .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_120*
    .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_121* .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_122*
    .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_123* .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_124*
    .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_125* .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_126*
    .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_127* .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_128*
    .text._ZN4llvm15callDefaultCtorIN12_GLOBAL__N_13* .text._ZN4llvm15callDefaultCtorINS* .text._ZN4llvm15can*
    .text._ZN4llvm15cr* .text._ZN4llvm15fc* .text._ZN4llvm15getF* .text._ZN4llvm15getI* .text._ZN4llvm15is*
    .text._ZN4llvm15l* .text._ZN4llvm16At* .text._ZN4llvm16B* .text._ZN4llvm16ConstantFP*
    .text._ZN4llvm16DAGTypeLegalizer10* .text._ZN4llvm16DAGTypeLegalizer14* .text._ZN4llvm16DAGTypeLegalizer15A*
    .text._ZN4llvm16DAGTypeLegalizer15C* .text._ZN4llvm16DAGTypeLegalizer16R* .text._ZN4llvm16DAGTypeLegalizer18G*
    .text._ZN4llvm16DAGTypeLegalizer18PromoteIntOp_S* .text._ZN4llvm16DAGTypeLegalizer18Se*
    .text._ZN4llvm16DAGTypeLegalizer19PromoteIntO* .text._ZN4llvm16DAGTypeLegalizer19PromoteIntRes_S*
    .text._ZN4llvm16DAGTypeLegalizer19PromoteIntRes_X* .text._ZN4llvm16DAGTypeLegalizer20PromoteIntRes_F*
    .text._ZN4llvm16DAGTypeLegalizer20PromoteInte* .text._ZN4llvm16DAGTypeLegalizer20PromoteT*
    .text._ZN4llvm16DAGTypeLegalizer21PromoteInte* .text._ZN4llvm16DAGTypeLegalizer22Pr*
    .text._ZN4llvm16DAGTypeLegalizer23PromoteIntO* .text._ZN4llvm16DAGTypeLegalizer24PromoteIntO*
    .text._ZN4llvm16DAGTypeLegalizer26SE* .text._ZN4llvm16DAGTypeLegalizer28PromoteIntRes_S*
    .text._ZN4llvm16DAGTypeLegalizer3r* .text._ZN4llvm16DAGTypeLegalizer7* .text._ZN4llvm16DAGTypeLegalizerD*
    .text._ZN4llvm16Del* .text._ZN4llvm16Ex* .text._ZN4llvm16Fo* .text._ZN4llvm16Ge* .text._ZN4llvm16Ha*
    .text._ZN4llvm16J* .text._ZN4llvm16Li* .text._ZN4llvm16MCD* .text._ZN4llvm16MCObjectFileInfo20*
    .text._ZN4llvm16MCObjectFileInfo23* .text._ZN4llvm16MCObjectFileInfoD* .text._ZN4llvm16MCObjectS*
    .text._ZN4llvm16MCT* .text._ZN4llvm16MachineF* .text._ZN4llvm16MachineIn* .text._ZN4llvm16Met* .text._ZN4llvm16N*
    .text._ZN4llvm16P* .text._ZN4llvm16Re* .text._ZN4llvm16S* .text._ZN4llvm16Ta* .text._ZN4llvm16Va* .text._ZN4llvm16X*
    .text._ZN4llvm16computeK* .text._ZN4llvm16createC* .text._ZN4llvm16createX* .text._ZN4llvm16d* .text._ZN4llvm16isN*
    .text._ZN4llvm16isR* .text._ZN4llvm16p* .text._ZN4llvm16s* .text._ZN4llvm17As* .text._ZN4llvm17At*
    .text._ZN4llvm17B* .text._ZN4llvm17Com* .text._ZN4llvm17ConstantUniqueMapINS_12*
    .text._ZN4llvm17ConstantUniqueMapINS_9* .text._ZN4llvm17Di* .text._ZN4llvm17Dominat* .text._ZN4llvm17Dw*
    .text._ZN4llvm17Ge* .text._ZN4llvm17Inse* .text._ZN4llvm17Inte* .text._ZN4llvm17Le* .text._ZN4llvm17Liv*
    .text._ZN4llvm17Ma* .text._ZN4llvm17P* .text._ZN4llvm17Re* .text._ZN4llvm17SS* .text._ZN4llvm17Sc*
    .text._ZN4llvm17Su* .text._ZN4llvm17T* .text._ZN4llvm17X86T* .text._ZN4llvm17createD* .text._ZN4llvm17d*
    .text._ZN4llvm17getG* .text._ZN4llvm17h* .text._ZN4llvm17i* .text._ZN4llvm17l*
    .text._ZN4llvm17make_filter_rangeIRNS_10* .text._ZN4llvm18Assump* .text._ZN4llvm18Ba* .text._ZN4llvm18BlockF*
    .text._ZN4llvm18Com* .text._ZN4llvm18Di* .text._ZN4llvm18E* .text._ZN4llvm18IV* .text._ZN4llvm18Le*
    .text._ZN4llvm18LiveDebugVariables1* .text._ZN4llvm18LiveDebugVariables7a* .text._ZN4llvm18LiveDebugVariablesC*
    .text._ZN4llvm18LiveDebugVariablesD* .text._ZN4llvm18MC* .text._ZN4llvm18MachineP* .text._ZN4llvm18Pr*
    .text._ZN4llvm18Re* .text._ZN4llvm18SCEVRewriteVisitorI23SCEVCastSinkingRewriterE5*
    .text._ZN4llvm18SCEVRewriteVisitorIN12_GLOBAL__N_11* .text._ZN4llvm18SCEVRewriteVisitorIN12_GLOBAL__N_128*
    .text._ZN4llvm18SCEVRewriteVisitorIZ* .text._ZN4llvm18SCEVS* .text._ZN4llvm18SCEVZ* .text._ZN4llvm18Sc*
    .text._ZN4llvm18St* .text._ZN4llvm18T* .text._ZN4llvm18ValueMapCallbackVHIPK*
    .text._ZN4llvm18ValueMapCallbackVHIPNS_5ValueEN* .text._ZN4llvm18X* .text._ZN4llvm18getT* .text._ZN4llvm18i*
    .text._ZN4llvm18mat* .text._ZN4llvm18ra* .text._ZN4llvm19Con* .text._ZN4llvm19InL* .text._ZN4llvm19Ind*
    .text._ZN4llvm19Ins* .text._ZN4llvm19Le* .text._ZN4llvm19Li* .text._ZN4llvm19LoopInf* .text._ZN4llvm19M*
    .text._ZN4llvm19PseudoProbeVerifier1* .text._ZN4llvm19RT* .text._ZN4llvm19Replac* .text._ZN4llvm19S*
    .text._ZN4llvm19Ta* .text._ZN4llvm19X86R* .text._ZN4llvm19co* .text._ZN4llvm19createI* .text._ZN4llvm19createS*
    .text._ZN4llvm19fu* .text._ZN4llvm19getU* .text._ZN4llvm19i* .text._ZN4llvm19pe* .text._ZN4llvm19ph*
    .text._ZN4llvm19po* .text._ZN4llvm19r* .text._ZN4llvm19si* .text._ZN4llvm20AA* .text._ZN4llvm20B* .text._ZN4llvm20C*
    .text._ZN4llvm20DotCfgChangeReporter17* .text._ZN4llvm20DotCfgChangeReporterC*
    .text._ZN4llvm20DotCfgChangeReporterD* .text._ZN4llvm20DroppedVariableStatsC* .text._ZN4llvm20DroppedVariableStatsD*
    .text._ZN4llvm20F* .text._ZN4llvm20GI* .text._ZN4llvm20Ge* .text._ZN4llvm20MachineJ* .text._ZN4llvm20MachineM*
    .text._ZN4llvm20MachineS* .text._ZN4llvm20N* .text._ZN4llvm20Sc* .text._ZN4llvm20W* .text._ZN4llvm20c*
    .text._ZN4llvm20d* .text._ZN4llvm20ex* .text._ZN4llvm20filter_iterator_implINS_2* .text._ZN4llvm20g*
    .text._ZN4llvm20in* .text._ZN4llvm20pa* .text._ZN4llvm20pe* .text._ZN4llvm20s* .text._ZN4llvm21B*
    .text._ZN4llvm21Do* .text._ZN4llvm21F* .text._ZN4llvm21Ge* .text._ZN4llvm21L* .text._ZN4llvm21Ma*
    .text._ZN4llvm21Pi* .text._ZN4llvm21Pr* .text._ZN4llvm21Reg* .text._ZN4llvm21Sc* .text._ZN4llvm21SimpleC*
    .text._ZN4llvm21Sy* .text._ZN4llvm21TargetLibraryA* .text._ZN4llvm21TargetLibraryInfoImpl24i*
    .text._ZN4llvm21TargetLibraryInfoImpl3* .text._ZN4llvm21TargetLibraryInfoImplC* .text._ZN4llvm21X*
    .text._ZN4llvm21c* .text._ZN4llvm21f* .text._ZN4llvm21g* .text._ZN4llvm21hasB* .text._ZN4llvm21i* .text._ZN4llvm21m*
    .text._ZN4llvm21r* .text._ZN4llvm21s* .text._ZN4llvm22An* .text._ZN4llvm22As* .text._ZN4llvm22B* .text._ZN4llvm22Co*
    .text._ZN4llvm22DefaultE* .text._ZN4llvm22DefaultP* .text._ZN4llvm22DroppedVariableStatsIR1* .text._ZN4llvm22Fo*
    .text._ZN4llvm22Ins* .text._ZN4llvm22O* .text._ZN4llvm22PrintIRInstrumentation17*
    .text._ZN4llvm22PrintIRInstrumentationD* .text._ZN4llvm22Se* .text._ZN4llvm22Sl* .text._ZN4llvm22SplitB*
    .text._ZN4llvm22T* .text._ZN4llvm22X* .text._ZN4llvm22co* .text._ZN4llvm22cr* .text._ZN4llvm22f* .text._ZN4llvm22g*
    .text._ZN4llvm22in* .text._ZN4llvm22isP* .text._ZN4llvm22l* .text._ZN4llvm22n* .text._ZN4llvm22s* .text._ZN4llvm22t*
    .text._ZN4llvm23Cons* .text._ZN4llvm23F* .text._ZN4llvm23G* .text._ZN4llvm23In* .text._ZN4llvm23Le*
    .text._ZN4llvm23Li* .text._ZN4llvm23MC* .text._ZN4llvm23Rep* .text._ZN4llvm23SmallVectorM*
    .text._ZN4llvm23SmallVectorTemplateBaseIN12_GLOBAL__N_110M*
    .text._ZN4llvm23SmallVectorTemplateBaseIN12_GLOBAL__N_117* .text._ZN4llvm23SmallVectorTemplateBaseIN12_GLOBAL__N_12*
    .text._ZN4llvm23SmallVectorTemplateBaseIN12_GLOBAL__N_16* .text._ZN4llvm23SmallVectorTemplateBaseIN12_GLOBAL__N_17*
    .text._ZN4llvm23SmallVectorTemplateBaseIN12_GLOBAL__N_18* .text._ZN4llvm23SmallVectorTemplateBaseINS_10D*
    .text._ZN4llvm23SmallVectorTemplateBaseINS_10c* .text._ZN4llvm23SmallVectorTemplateBaseINS_11SmallP*
    .text._ZN4llvm23SmallVectorTemplateBaseINS_11SmallVectorIPNS_1*
    .text._ZN4llvm23SmallVectorTemplateBaseINS_11SmallVectorIi*
    .text._ZN4llvm23SmallVectorTemplateBaseINS_11SmallVectorIj* .text._ZN4llvm23SmallVectorTemplateBaseINS_12*
    .text._ZN4llvm23SmallVectorTemplateBaseINS_13L* .text._ZN4llvm23SmallVectorTemplateBaseINS_14D*
    .text._ZN4llvm23SmallVectorTemplateBaseINS_14P* .text._ZN4llvm23SmallVectorTemplateBaseINS_14W*
    .text._ZN4llvm23SmallVectorTemplateBaseINS_15S* .text._ZN4llvm23SmallVectorTemplateBaseINS_19*
    .text._ZN4llvm23SmallVectorTemplateBaseINS_20* .text._ZN4llvm23SmallVectorTemplateBaseINS_2cl6parserI13*
    .text._ZN4llvm23SmallVectorTemplateBaseINS_2cl6parserIN12_GLOBAL__N_11*
    .text._ZN4llvm23SmallVectorTemplateBaseINS_2cl6parserINS_7* .text._ZN4llvm23SmallVectorTemplateBaseINS_2cl6parserIP*
    .text._ZN4llvm23SmallVectorTemplateBaseINS_3* .text._ZN4llvm23SmallVectorTemplateBaseINS_5*
    .text._ZN4llvm23SmallVectorTemplateBaseINS_6* .text._ZN4llvm23SmallVectorTemplateBaseINS_7S*
    .text._ZN4llvm23SmallVectorTemplateBaseINS_8DenseM* .text._ZN4llvm23SmallVectorTemplateBaseINS_8R*
    .text._ZN4llvm23SmallVectorTemplateBaseINS_9I* .text._ZN4llvm23SmallVectorTemplateBaseINS_9S*
    .text._ZN4llvm23SmallVectorTemplateBaseIPK* .text._ZN4llvm23SmallVectorTemplateBaseIPNS_10*
    .text._ZN4llvm23SmallVectorTemplateBaseIPNS_11* .text._ZN4llvm23SmallVectorTemplateBaseIPNS_14*
    .text._ZN4llvm23SmallVectorTemplateBaseIPNS_17* .text._ZN4llvm23SmallVectorTemplateBaseIPNS_4*
    .text._ZN4llvm23SmallVectorTemplateBaseIPNS_5* .text._ZN4llvm23SmallVectorTemplateBaseIPNS_7*
    .text._ZN4llvm23SmallVectorTemplateBaseISt10unique_ptrIA*
    .text._ZN4llvm23SmallVectorTemplateBaseISt10unique_ptrINS_15* .text._ZN4llvm23SmallVectorTemplateBaseISt4pairINS_12*
    .text._ZN4llvm23SmallVectorTemplateBaseISt4pairINS_7*
    .text._ZN4llvm23SmallVectorTemplateBaseISt4pairINS_9StringRefEP*
    .text._ZN4llvm23SmallVectorTemplateBaseISt4pairINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEm*
    .text._ZN4llvm23SmallVectorTemplateBaseISt4pairIPKNS_1* .text._ZN4llvm23SmallVectorTemplateBaseISt4pairIPKNS_4*
    .text._ZN4llvm23SmallVectorTemplateBaseISt4pairIPKNS_8* .text._ZN4llvm23SmallVectorTemplateBaseISt4pairIPNS_8C*
    .text._ZN4llvm23SmallVectorTemplateBaseISt4pairIS1_Ii* .text._ZN4llvm23SmallVectorTemplateBaseISt4pairIjN*
    .text._ZN4llvm23SmallVectorTemplateBaseISt5tupleIJPK* .text._ZN4llvm23SmallVectorTemplateBaseISt5tupleIJPNS_10*
    .text._ZN4llvm23SmallVectorTemplateBaseISt5tupleIJPNS_17* .text._ZN4llvm23SmallVectorTemplateBaseISt6*
    .text._ZN4llvm23SmallVectorTemplateBaseISt8functionIFS* .text._ZN4llvm23SmallVectorTemplateBaseISt8functionIFb*
    .text._ZN4llvm23SmallVectorTemplateBaseIZN* .text._ZN4llvm23SmallVectorTemplateBaseIj* .text._ZN4llvm23Stat*
    .text._ZN4llvm23Sw* .text._ZN4llvm23V* .text._ZN4llvm23createE* .text._ZN4llvm23f* .text._ZN4llvm23i*
    .text._ZN4llvm23m* .text._ZN4llvm23r* .text._ZN4llvm23s* .text._ZN4llvm24C* .text._ZN4llvm24D* .text._ZN4llvm24E*
    .text._ZN4llvm24I* .text._ZN4llvm24Li* .text._ZN4llvm24Ma* .text._ZN4llvm24Me* .text._ZN4llvm24Pr*
    .text._ZN4llvm24Ps* .text._ZN4llvm24Sc* .text._ZN4llvm24Sp* .text._ZN4llvm24St* .text._ZN4llvm24Ta*
    .text._ZN4llvm24createB* .text._ZN4llvm24createS* .text._ZN4llvm24createX* .text._ZN4llvm24d* .text._ZN4llvm24f*
    .text._ZN4llvm24h* .text._ZN4llvm24n* .text._ZN4llvm24p* .text._ZN4llvm24r* .text._ZN4llvm24s* .text._ZN4llvm25Co*
    .text._ZN4llvm25G* .text._ZN4llvm25IR* .text._ZN4llvm25InnerAnalysisManagerProxyINS_15AnalysisManagerINS_8*
    .text._ZN4llvm25Ma* .text._ZN4llvm25Me* .text._ZN4llvm25OptimizationRemarkEmitterC*
    .text._ZN4llvm25ReversePostOrderTraversalIP* .text._ZN4llvm25Ru* .text._ZN4llvm25Sp* .text._ZN4llvm25X*
    .text._ZN4llvm25a* .text._ZN4llvm25createO* .text._ZN4llvm25createP* .text._ZN4llvm25createR*
    .text._ZN4llvm25createX* .text._ZN4llvm25g* .text._ZN4llvm25i* .text._ZN4llvm25p* .text._ZN4llvm25s*
    .text._ZN4llvm26A* .text._ZN4llvm26B* .text._ZN4llvm26E* .text._ZN4llvm26FortifiedLibCallSimplifier12*
    .text._ZN4llvm26FortifiedLibCallSimplifierC* .text._ZN4llvm26La* .text._ZN4llvm26Li* .text._ZN4llvm26Ma*
    .text._ZN4llvm26R* .text._ZN4llvm26S* .text._ZN4llvm26T* .text._ZN4llvm26co* .text._ZN4llvm26cr* .text._ZN4llvm26g*
    .text._ZN4llvm26i* .text._ZN4llvm27C* .text._ZN4llvm27F* .text._ZN4llvm27M* .text._ZN4llvm27P* .text._ZN4llvm27Sp*
    .text._ZN4llvm27Sw* .text._ZN4llvm27T* .text._ZN4llvm27a* .text._ZN4llvm27co* .text._ZN4llvm27createI*
    .text._ZN4llvm27createX* .text._ZN4llvm27e* .text._ZN4llvm27i* .text._ZN4llvm28C* .text._ZN4llvm28F*
    .text._ZN4llvm28Ma* .text._ZN4llvm28P* .text._ZN4llvm28R* .text._ZN4llvm28S* .text._ZN4llvm28T* .text._ZN4llvm28c*
    .text._ZN4llvm28g* .text._ZN4llvm28i* .text._ZN4llvm28m* .text._ZN4llvm28s* .text._ZN4llvm29B* .text._ZN4llvm29C*
    .text._ZN4llvm29L* .text._ZN4llvm29Pr* .text._ZN4llvm29S* .text._ZN4llvm29can* .text._ZN4llvm29cr*
    .text._ZN4llvm29ini* .text._ZN4llvm29s* .text._ZN4llvm2c* .text._ZN4llvm30C*
    .text._ZN4llvm30DiagnosticInfoOptimizationBase6*
    .text._ZN4llvm30DiagnosticInfoOptimizationBase8ArgumentC1ENS_9StringRefEi* .text._ZN4llvm30H* .text._ZN4llvm30M*
    .text._ZN4llvm30T* .text._ZN4llvm30U* .text._ZN4llvm30c* .text._ZN4llvm30g* .text._ZN4llvm30i* .text._ZN4llvm30m*
    .text._ZN4llvm31C* .text._ZN4llvm31L* .text._ZN4llvm31M* .text._ZN4llvm31createX* .text._ZN4llvm31d*
    .text._ZN4llvm31i* .text._ZN4llvm31w* .text._ZN4llvm32B* .text._ZN4llvm32C* .text._ZN4llvm32Ma*
    .text._ZN4llvm32createCl* .text._ZN4llvm32createS* .text._ZN4llvm32createX* .text._ZN4llvm32i* .text._ZN4llvm32m*
    .text._ZN4llvm33L* .text._ZN4llvm33createP* .text._ZN4llvm33createR* .text._ZN4llvm33createX* .text._ZN4llvm33i*
    .text._ZN4llvm34G* .text._ZN4llvm34PreservedCFGCheckerInstrumentation1* .text._ZN4llvm34c* .text._ZN4llvm34i*
    .text._ZN4llvm35M* .text._ZN4llvm35c* .text._ZN4llvm35i* .text._ZN4llvm36M* .text._ZN4llvm36O* .text._ZN4llvm36c*
    .text._ZN4llvm36i* .text._ZN4llvm37cr* .text._ZN4llvm37i* .text._ZN4llvm38* .text._ZN4llvm39* .text._ZN4llvm3A*
    .text._ZN4llvm3E* .text._ZN4llvm3I* .text._ZN4llvm3M* .text._ZN4llvm3U* .text._ZN4llvm3X* .text._ZN4llvm3c*
    .text._ZN4llvm3n* .text._ZN4llvm3sys1* .text._ZN4llvm3sys22* .text._ZN4llvm3sys2fs6s* .text._ZN4llvm3sys2fsL*
    .text._ZN4llvm3sys4path16* .text._ZN4llvm3sys4path8* .text._ZN4llvm3v* .text._ZN4llvm40* .text._ZN4llvm41*
    .text._ZN4llvm42* .text._ZN4llvm43* .text._ZN4llvm44* .text._ZN4llvm45* .text._ZN4llvm46* .text._ZN4llvm47*
    .text._ZN4llvm48* .text._ZN4llvm49* .text._ZN4llvm4Pa* .text._ZN4llvm4T* .text._ZN4llvm4U* .text._ZN4llvm4d*
    .text._ZN4llvm4e* .text._ZN4llvm50* .text._ZN4llvm51* .text._ZN4llvm52* .text._ZN4llvm53* .text._ZN4llvm56*
    .text._ZN4llvm58* .text._ZN4llvm5A* .text._ZN4llvm5MC* .text._ZN4llvm5R* .text._ZN4llvm5S* .text._ZN4llvm5Va*
    .text._ZN4llvm5X* .text._ZN4llvm5e* .text._ZN4llvm5i* .text._ZN4llvm5s* .text._ZN4llvm6C* .text._ZN4llvm6MC*
    .text._ZN4llvm6MDNode17* .text._ZN4llvm6MDNode24* .text._ZN4llvm6MDNode3* .text._ZN4llvm6MDNode6*
    .text._ZN4llvm6MDNode9* .text._ZN4llvm6MDNodeC* .text._ZN4llvm6MDNoded* .text._ZN4llvm6Module1*
    .text._ZN4llvm6Module2* .text._ZN4llvm6ModuleC* .text._ZN4llvm6ModuleD* .text._ZN4llvm6S* .text._ZN4llvm6Triple1*
    .text._ZN4llvm6Triple22getArchP* .text._ZN4llvm6TripleC1* .text._ZN4llvm6TripleC2EP* .text._ZN4llvm6X86_MC1*
    .text._ZN4llvm6X86_MC24* .text._ZN4llvm6X86_MC28i* .text._ZN4llvm6all_ofIRNS_8* .text._ZN4llvm6detail10*
    .text._ZN4llvm6detail12DenseSetImplIj* .text._ZN4llvm6detail17AnalysisPassModelINS_1*
    .text._ZN4llvm6detail17AnalysisPassModelINS_4* .text._ZN4llvm6detail17AnalysisPassModelINS_6ModuleENS_1*
    .text._ZN4llvm6detail17AnalysisPassModelINS_6ModuleENS_20*
    .text._ZN4llvm6detail17AnalysisPassModelINS_6ModuleENS_21*
    .text._ZN4llvm6detail17AnalysisPassModelINS_6ModuleENS_22*
    .text._ZN4llvm6detail17AnalysisPassModelINS_6ModuleENS_23*
    .text._ZN4llvm6detail17AnalysisPassModelINS_6ModuleENS_24*
    .text._ZN4llvm6detail17AnalysisPassModelINS_6ModuleENS_25*
    .text._ZN4llvm6detail17AnalysisPassModelINS_6ModuleENS_26*
    .text._ZN4llvm6detail17AnalysisPassModelINS_6ModuleENS_27*
    .text._ZN4llvm6detail17AnalysisPassModelINS_6ModuleENS_29* .text._ZN4llvm6detail17AnalysisPassModelINS_6ModuleENS_9*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_11*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_12*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_13*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_15*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_16*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_17*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_18*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_19*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_20*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_21*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_22*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_23*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_24*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_25*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_26*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_27*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_3*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_6*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_7*
    .text._ZN4llvm6detail17AnalysisPassModelINS_8FunctionENS_9*
    .text._ZN4llvm6detail19AnalysisResultModelINS_6ModuleENS_25*
    .text._ZN4llvm6detail19AnalysisResultModelINS_6ModuleENS_27*
    .text._ZN4llvm6detail19AnalysisResultModelINS_8FunctionENS_16*
    .text._ZN4llvm6detail19AnalysisResultModelINS_8FunctionENS_18*
    .text._ZN4llvm6detail19AnalysisResultModelINS_8FunctionENS_21*
    .text._ZN4llvm6detail19AnalysisResultModelINS_8FunctionENS_27* .text._ZN4llvm6detail5i*
    .text._ZN4llvm6detail9IEEEFloat10* .text._ZN4llvm6detail9IEEEFloat11* .text._ZN4llvm6detail9IEEEFloat13*
    .text._ZN4llvm6detail9IEEEFloat14* .text._ZN4llvm6detail9IEEEFloat16* .text._ZN4llvm6detail9IEEEFloat17*
    .text._ZN4llvm6detail9IEEEFloat24c* .text._ZN4llvm6detail9IEEEFloat6* .text._ZN4llvm6detail9IEEEFloat7*
    .text._ZN4llvm6detail9IEEEFloat8* .text._ZN4llvm6detail9IEEEFloat9* .text._ZN4llvm6detail9IEEEFloatC*
    .text._ZN4llvm6detail9IEEEFloatD* .text._ZN4llvm6detail9IEEEFloata*
    .text._ZN4llvm6detail9PassModelINS_6ModuleENS_27* .text._ZN4llvm6detail9PassModelINS_8FunctionENS_11*
    .text._ZN4llvm6detail9PassModelINS_8FunctionENS_12* .text._ZN4llvm6detail9PassModelINS_8FunctionENS_15*
    .text._ZN4llvm6detail9j* .text._ZN4llvm6detaile* .text._ZN4llvm6it* .text._ZN4llvm6l* .text._ZN4llvm6object10O*
    .text._ZN4llvm6object12S* .text._ZN4llvm6object13ELFObjectFileINS0_7ELFTypeILNS_10endiannessE1*
    .text._ZN4llvm6object17* .text._ZN4llvm6object6* .text._ZN4llvm6object7E* .text._ZN4llvm6u* .text._ZN4llvm7AP*
    .text._ZN4llvm7B* .text._ZN4llvm7CCState1* .text._ZN4llvm7CCState2* .text._ZN4llvm7CCState6*
    .text._ZN4llvm7CCStateC* .text._ZN4llvm7Cm* .text._ZN4llvm7IV* .text._ZN4llvm7M* .text._ZN4llvm7P*
    .text._ZN4llvm7hashing6detail1* .text._ZN4llvm7hashing6detail23hash_combine_range_implIK*
    .text._ZN4llvm7hashing6detail23hash_combine_range_implINS_4*
    .text._ZN4llvm7hashing6detail23hash_combine_range_implIPN* .text._ZN4llvm7hashing6detail23hash_combine_range_implIm*
    .text._ZN4llvm7hashing6detail29hash_combine_recursive_helper1*
    .text._ZN4llvm7hashing6detail29hash_combine_recursive_helper7combineE*
    .text._ZN4llvm7hashing6detail29hash_combine_recursive_helper7combineIN* .text._ZN4llvm7i* .text._ZN4llvm7objcarc12*
    .text._ZN4llvm7r* .text._ZN4llvm8APIntOps1* .text._ZN4llvm8APIntOps21* .text._ZN4llvm8APIntOps3* .text._ZN4llvm8Ar*
    .text._ZN4llvm8CallBase2* .text._ZN4llvm8CallBase7* .text._ZN4llvm8CallInst4* .text._ZN4llvm8Cas*
    .text._ZN4llvm8Constant12* .text._ZN4llvm8Constant15* .text._ZN4llvm8Deb* .text._ZN4llvm8DenseMapIN*
    .text._ZN4llvm8DenseMapIPK* .text._ZN4llvm8DenseMapIPN* .text._ZN4llvm8DenseMapIj* .text._ZN4llvm8Function14*
    .text._ZN4llvm8Function19* .text._ZN4llvm8Function2* .text._ZN4llvm8Function6* .text._ZN4llvm8FunctionC*
    .text._ZN4llvm8FunctionD* .text._ZN4llvm8IC* .text._ZN4llvm8Loa* .text._ZN4llvm8LoopB* .text._ZN4llvm8LoopP*
    .text._ZN4llvm8M* .text._ZN4llvm8R* .text._ZN4llvm8SE* .text._ZN4llvm8SmallSetINS_10* .text._ZN4llvm8SmallSetINS_7*
    .text._ZN4llvm8SmallSetINS_8* .text._ZN4llvm8SmallSetINS_9M* .text._ZN4llvm8SmallSetISt4pairIPN*
    .text._ZN4llvm8SmallSetIj* .text._ZN4llvm8SmallSetIl* .text._ZN4llvm8Sw* .text._ZN4llvm8VT*
    .text._ZN4llvm8ValueMapIPK* .text._ZN4llvm8ValueMapIPNS_5* .text._ZN4llvm8Z* .text._ZN4llvm8d* .text._ZN4llvm8e*
    .text._ZN4llvm8is* .text._ZN4llvm8v* .text._ZN4llvm9AAResults17* .text._ZN4llvm9AAResults5*
    .text._ZN4llvm9AAResults7* .text._ZN4llvm9AAResultsC* .text._ZN4llvm9AAResultsD* .text._ZN4llvm9Ar*
    .text._ZN4llvm9At* .text._ZN4llvm9B* .text._ZN4llvm9F* .text._ZN4llvm9GraphDiffIPNS_17* .text._ZN4llvm9I*
    .text._ZN4llvm9J* .text._ZN4llvm9K* .text._ZN4llvm9Li* .text._ZN4llvm9MCA* .text._ZN4llvm9MCContext13*
    .text._ZN4llvm9MCContext15* .text._ZN4llvm9MCContext16* .text._ZN4llvm9MCContext17* .text._ZN4llvm9MCContext19*
    .text._ZN4llvm9MCContext20* .text._ZN4llvm9MCContext24* .text._ZN4llvm9MCContext29* .text._ZN4llvm9MCContext5*
    .text._ZN4llvm9MCContextC* .text._ZN4llvm9MCContextD* .text._ZN4llvm9MCS* .text._ZN4llvm9MDBuilder1*
    .text._ZN4llvm9MapVectorINS_1* .text._ZN4llvm9MapVectorIPK* .text._ZN4llvm9MapVectorIPNS_14* .text._ZN4llvm9MemS*
    .text._ZN4llvm9R* .text._ZN4llvm9SD* .text._ZN4llvm9SetVectorINS_8* .text._ZN4llvm9SetVectorIPKNS_12*
    .text._ZN4llvm9SetVectorIPKNS_17* .text._ZN4llvm9SetVectorIPKNS_4* .text._ZN4llvm9SetVectorIPNS_10B*
    .text._ZN4llvm9SetVectorIPNS_12* .text._ZN4llvm9SetVectorIPNS_17* .text._ZN4llvm9SetVectorIPNS_4*
    .text._ZN4llvm9SetVectorIPNS_5V* .text._ZN4llvm9SetVectorIPNS_6* .text._ZN4llvm9Sp* .text._ZN4llvm9Sta*
    .text._ZN4llvm9Sto* .text._ZN4llvm9StringMapINS_1* .text._ZN4llvm9StringMapINS_8* .text._ZN4llvm9StringMapIP*
    .text._ZN4llvm9StringMapIS* .text._ZN4llvm9StringMapIb* .text._ZN4llvm9StringMapIh* .text._ZN4llvm9StringMapIj*
    .text._ZN4llvm9StringMapIm* .text._ZN4llvm9T* .text._ZN4llvmL17a* .text._ZN4llvmL24* .text._ZN4llvmL3*
    .text._ZN4llvmL9* .text._ZN4llvma* .text._ZN4llvmc* .text._ZN4llvme* .text._ZN4llvmlsIRNS_3* .text._ZN4llvmm*
    .text._ZN4llvmn* .text._ZN4llvmo* .text._ZNK12_GLOBAL__N_110W* .text._ZNK12_GLOBAL__N_111D*
    .text._ZNK12_GLOBAL__N_111L* .text._ZNK12_GLOBAL__N_112Fi* .text._ZNK12_GLOBAL__N_112L* .text._ZNK12_GLOBAL__N_112P*
    .text._ZNK12_GLOBAL__N_113C* .text._ZNK12_GLOBAL__N_113F* .text._ZNK12_GLOBAL__N_113R* .text._ZNK12_GLOBAL__N_113X*
    .text._ZNK12_GLOBAL__N_114B* .text._ZNK12_GLOBAL__N_114Ma* .text._ZNK12_GLOBAL__N_114P* .text._ZNK12_GLOBAL__N_114R*
    .text._ZNK12_GLOBAL__N_114S* .text._ZNK12_GLOBAL__N_114X* .text._ZNK12_GLOBAL__N_115* .text._ZNK12_GLOBAL__N_116*
    .text._ZNK12_GLOBAL__N_117I* .text._ZNK12_GLOBAL__N_117R* .text._ZNK12_GLOBAL__N_117S* .text._ZNK12_GLOBAL__N_117X*
    .text._ZNK12_GLOBAL__N_118* .text._ZNK12_GLOBAL__N_119E* .text._ZNK12_GLOBAL__N_119F* .text._ZNK12_GLOBAL__N_119L*
    .text._ZNK12_GLOBAL__N_119P* .text._ZNK12_GLOBAL__N_119S* .text._ZNK12_GLOBAL__N_119X* .text._ZNK12_GLOBAL__N_120M*
    .text._ZNK12_GLOBAL__N_120X* .text._ZNK12_GLOBAL__N_121* .text._ZNK12_GLOBAL__N_122E* .text._ZNK12_GLOBAL__N_122M*
    .text._ZNK12_GLOBAL__N_122X86L* .text._ZNK12_GLOBAL__N_122X86P* .text._ZNK12_GLOBAL__N_123E*
    .text._ZNK12_GLOBAL__N_123P* .text._ZNK12_GLOBAL__N_123R* .text._ZNK12_GLOBAL__N_123S* .text._ZNK12_GLOBAL__N_123T*
    .text._ZNK12_GLOBAL__N_123X* .text._ZNK12_GLOBAL__N_124* .text._ZNK12_GLOBAL__N_125C* .text._ZNK12_GLOBAL__N_125O*
    .text._ZNK12_GLOBAL__N_125P* .text._ZNK12_GLOBAL__N_125T* .text._ZNK12_GLOBAL__N_125X* .text._ZNK12_GLOBAL__N_126C*
    .text._ZNK12_GLOBAL__N_126D* .text._ZNK12_GLOBAL__N_126I* .text._ZNK12_GLOBAL__N_126P* .text._ZNK12_GLOBAL__N_126X*
    .text._ZNK12_GLOBAL__N_127M* .text._ZNK12_GLOBAL__N_127X* .text._ZNK12_GLOBAL__N_128* .text._ZNK12_GLOBAL__N_129X*
    .text._ZNK12_GLOBAL__N_130* .text._ZNK12_GLOBAL__N_131* .text._ZNK12_GLOBAL__N_132* .text._ZNK12_GLOBAL__N_133*
    .text._ZNK12_GLOBAL__N_134* .text._ZNK12_GLOBAL__N_136* .text._ZNK12_GLOBAL__N_137*
    .text._ZNK12_GLOBAL__N_138X86LoadValueInjectionLoadHardeningPass11*
    .text._ZNK12_GLOBAL__N_138X86LoadValueInjectionLoadHardeningPass16* .text._ZNK12_GLOBAL__N_144*
    .text._ZNK12_GLOBAL__N_14C* .text._ZNK12_GLOBAL__N_14K* .text._ZNK12_GLOBAL__N_18E* .text._ZNK12_GLOBAL__N_18J*
    .text._ZNK12_GLOBAL__N_18L* .text._ZNK12_GLOBAL__N_19* .text._ZNK2* .text._ZNK4llvm10Al*
    .text._ZNK4llvm10AsmPrinter11* .text._ZNK4llvm10AsmPrinter12* .text._ZNK4llvm10AsmPrinter13*
    .text._ZNK4llvm10AsmPrinter16* .text._ZNK4llvm10AsmPrinter18* .text._ZNK4llvm10AsmPrinter2*
    .text._ZNK4llvm10AsmPrinter3* .text._ZNK4llvm10B* .text._ZNK4llvm10C* .text._ZNK4llvm10Da* .text._ZNK4llvm10MCS*
    .text._ZNK4llvm10Mo* .text._ZNK4llvm10O* .text._ZNK4llvm10Ret* .text._ZNK4llvm10St* .text._ZNK4llvm10V*
    .text._ZNK4llvm10X86TTIImpl13* .text._ZNK4llvm10X86TTIImpl15c* .text._ZNK4llvm10X86TTIImpl16*
    .text._ZNK4llvm10X86TTIImpl17* .text._ZNK4llvm10X86TTIImpl18* .text._ZNK4llvm10X86TTIImpl19*
    .text._ZNK4llvm10X86TTIImpl2* .text._ZNK4llvm10X86TTIImpl33* .text._ZNK4llvm11C* .text._ZNK4llvm11GE*
    .text._ZNK4llvm11Gl* .text._ZNK4llvm11I* .text._ZNK4llvm11L* .text._ZNK4llvm11M* .text._ZNK4llvm11R*
    .text._ZNK4llvm11Sl* .text._ZNK4llvm11Sp* .text._ZNK4llvm12AttributeSet12* .text._ZNK4llvm12AttributeSet3*
    .text._ZNK4llvm12AttributeSet5* .text._ZNK4llvm12Cm* .text._ZNK4llvm12Co* .text._ZNK4llvm12DenseMapBaseINS_1*
    .text._ZNK4llvm12DenseMapBaseINS_8DenseMapIN1* .text._ZNK4llvm12DenseMapBaseINS_8DenseMapINS_1*
    .text._ZNK4llvm12DenseMapBaseINS_8DenseMapINS_9* .text._ZNK4llvm12DenseMapBaseINS_8DenseMapIPNS_12*
    .text._ZNK4llvm12F* .text._ZNK4llvm12Gl* .text._ZNK4llvm12I* .text._ZNK4llvm12K* .text._ZNK4llvm12Li*
    .text._ZNK4llvm12Lo* .text._ZNK4llvm12MCAsmB* .text._ZNK4llvm12MCAsmInfoELF1* .text._ZNK4llvm12MachineInstr1*
    .text._ZNK4llvm12MachineInstr2* .text._ZNK4llvm12MachineInstr3* .text._ZNK4llvm12MachineInstr5g*
    .text._ZNK4llvm12MachineInstr6* .text._ZNK4llvm12MachineInstr7* .text._ZNK4llvm12MachineInstr8* .text._ZNK4llvm12Me*
    .text._ZNK4llvm12Pas* .text._ZNK4llvm12PatternMatch11*
    .text._ZNK4llvm12PatternMatch12MaxMin_matchINS_8ICmpInstENS0_14s*
    .text._ZNK4llvm12PatternMatch12MaxMin_matchINS_8ICmpInstENS0_7bind_tyINS_5ValueEEENS3*
    .text._ZNK4llvm12PatternMatch12MaxMin_matchINS_8ICmpInstENS0_7bind_tyINS_5ValueEEES*
    .text._ZNK4llvm12PatternMatch12P* .text._ZNK4llvm12PatternMatch13*
    .text._ZNK4llvm12PatternMatch14BinaryOp_matchINS0_12OneUse_matchINS0_1*
    .text._ZNK4llvm12PatternMatch14BinaryOp_matchINS0_14cstval_pred_tyINS0_11is_all_onesENS_11ConstantIntELb1EEENS1*
    .text._ZNK4llvm12PatternMatch14BinaryOp_matchINS0_16* .text._ZNK4llvm12PatternMatch14BinaryOp_matchINS0_17m*
    .text._ZNK4llvm12PatternMatch14BinaryOp_matchINS0_7bind_tyIK*
    .text._ZNK4llvm12PatternMatch14BinaryOp_matchINS0_7bind_tyINS_5ValueEEENS0_17*
    .text._ZNK4llvm12PatternMatch14BinaryOp_matchINS0_7bind_tyINS_5ValueEEENS1*
    .text._ZNK4llvm12PatternMatch14BinaryOp_matchINS1_INS0_14cstval_pred_tyINS0_11is_all_onesENS_11ConstantIntELb1EEENS0_7*
    .text._ZNK4llvm12PatternMatch14BinaryOp_matchINS1_INS0_14specificval_tyENS0_8*
    .text._ZNK4llvm12PatternMatch14BinaryOp_matchINS1_INS0_16* .text._ZNK4llvm12PatternMatch14CmpClass_matchINS0_14*
    .text._ZNK4llvm12PatternMatch14CmpClass_matchINS0_17* .text._ZNK4llvm12PatternMatch14CmpClass_matchINS0_2*
    .text._ZNK4llvm12PatternMatch14ThreeOps_matchINS0_7bind_tyINS_5ValueEEENS0_8*
    .text._ZNK4llvm12PatternMatch14cstval_pred_tyINS0_11* .text._ZNK4llvm12PatternMatch14cstval_pred_tyINS0_12*
    .text._ZNK4llvm12PatternMatch14cstval_pred_tyINS0_14* .text._ZNK4llvm12PatternMatch14cstval_pred_tyINS0_6*
    .text._ZNK4llvm12PatternMatch14s* .text._ZNK4llvm12PatternMatch15BinOpPred_matchINS0_1*
    .text._ZNK4llvm12PatternMatch15LogicalOp_matchINS0_14s* .text._ZNK4llvm12PatternMatch15LogicalOp_matchINS0_17*
    .text._ZNK4llvm12PatternMatch15LogicalOp_matchINS0_7* .text._ZNK4llvm12PatternMatch16match_combine_orINS0_14B*
    .text._ZNK4llvm12PatternMatch16match_combine_orINS0_17* .text._ZNK4llvm12PatternMatch17AnyBinaryOp_matchINS0_14*
    .text._ZNK4llvm12PatternMatch22P* .text._ZNK4llvm12PatternMatch22U*
    .text._ZNK4llvm12PatternMatch25OverflowingBinaryOp_matchINS0* .text._ZNK4llvm12Pt* .text._ZNK4llvm12R*
    .text._ZNK4llvm12S* .text._ZNK4llvm12X* .text._ZNK4llvm13A* .text._ZNK4llvm13Coa* .text._ZNK4llvm13ConstantRange1*
    .text._ZNK4llvm13ConstantRange22* .text._ZNK4llvm13ConstantRange23* .text._ZNK4llvm13ConstantRange25*
    .text._ZNK4llvm13ConstantRange3ad* .text._ZNK4llvm13ConstantRange3s* .text._ZNK4llvm13ConstantRange4i*
    .text._ZNK4llvm13ConstantRange4sm* .text._ZNK4llvm13ConstantRange4u* .text._ZNK4llvm13ConstantRange7*
    .text._ZNK4llvm13ConstantRange8* .text._ZNK4llvm13ConstantRange9* .text._ZNK4llvm13Do* .text._ZNK4llvm13F*
    .text._ZNK4llvm13I* .text._ZNK4llvm13LP* .text._ZNK4llvm13Le* .text._ZNK4llvm13Li* .text._ZNK4llvm13P*
    .text._ZNK4llvm13SS* .text._ZNK4llvm13ScheduleDAGMI24do* .text._ZNK4llvm13Sp* .text._ZNK4llvm13Str*
    .text._ZNK4llvm13T* .text._ZNK4llvm13X* .text._ZNK4llvm14B* .text._ZNK4llvm14Con* .text._ZNK4llvm14MC*
    .text._ZNK4llvm14MachineOperand1* .text._ZNK4llvm14Ru* .text._ZNK4llvm14SC* .text._ZNK4llvm14Sm*
    .text._ZNK4llvm14St* .text._ZNK4llvm14TargetLowering11L* .text._ZNK4llvm14TargetLowering13*
    .text._ZNK4llvm14TargetLowering14A* .text._ZNK4llvm14TargetLowering14i* .text._ZNK4llvm14TargetLowering15f*
    .text._ZNK4llvm14TargetLowering16P* .text._ZNK4llvm14TargetLowering16S* .text._ZNK4llvm14TargetLowering16f*
    .text._ZNK4llvm14TargetLowering17g* .text._ZNK4llvm14TargetLowering18f* .text._ZNK4llvm14TargetLowering19i*
    .text._ZNK4llvm14TargetLowering2* .text._ZNK4llvm14TargetLowering3* .text._ZNK4llvm14TargetLowering4*
    .text._ZNK4llvm14TargetLowering9* .text._ZNK4llvm15B* .text._ZNK4llvm15E* .text._ZNK4llvm15I* .text._ZNK4llvm15LL*
    .text._ZNK4llvm15MC* .text._ZNK4llvm15MachineFunction1* .text._ZNK4llvm15MachineFunction2*
    .text._ZNK4llvm15MachineFunction7* .text._ZNK4llvm15P* .text._ZNK4llvm15Rea* .text._ZNK4llvm15Ru*
    .text._ZNK4llvm15ScalarEvolution1* .text._ZNK4llvm15ScalarEvolution2* .text._ZNK4llvm15Sco* .text._ZNK4llvm15Sm*
    .text._ZNK4llvm15T* .text._ZNK4llvm15U* .text._ZNK4llvm15X* .text._ZNK4llvm16A*
    .text._ZNK4llvm16BasicTTIImplBaseINS_10X86TTIImplEE1* .text._ZNK4llvm16BasicTTIImplBaseINS_10X86TTIImplEE20*
    .text._ZNK4llvm16BasicTTIImplBaseINS_10X86TTIImplEE21i* .text._ZNK4llvm16BasicTTIImplBaseINS_10X86TTIImplEE22*
    .text._ZNK4llvm16BasicTTIImplBaseINS_10X86TTIImplEE23* .text._ZNK4llvm16BasicTTIImplBaseINS_10X86TTIImplEE24i*
    .text._ZNK4llvm16BasicTTIImplBaseINS_10X86TTIImplEE27* .text._ZNK4llvm16BasicTTIImplBaseINS_10X86TTIImplEE29*
    .text._ZNK4llvm16BasicTTIImplBaseINS_10X86TTIImplEE37* .text._ZNK4llvm16F* .text._ZNK4llvm16Ge*
    .text._ZNK4llvm16Inl* .text._ZNK4llvm16MCObjectFileInfo2* .text._ZNK4llvm16MachineF* .text._ZNK4llvm16S*
    .text._ZNK4llvm16T* .text._ZNK4llvm16X86FrameLowering1* .text._ZNK4llvm16X86FrameLowering20*
    .text._ZNK4llvm16X86FrameLowering22* .text._ZNK4llvm16X86FrameLowering25* .text._ZNK4llvm16X86FrameLowering27*
    .text._ZNK4llvm16X86FrameLowering29* .text._ZNK4llvm16X86FrameLowering35* .text._ZNK4llvm16X86FrameLowering4*
    .text._ZNK4llvm16X86FrameLowering9* .text._ZNK4llvm16X86T* .text._ZNK4llvm17B* .text._ZNK4llvm17Di*
    .text._ZNK4llvm17DominatorTreeBaseINS_10* .text._ZNK4llvm17DominatorTreeBaseINS_17* .text._ZNK4llvm17G*
    .text._ZNK4llvm17MachineBasicBlock1* .text._ZNK4llvm17MachineBasicBlock2* .text._ZNK4llvm17MachineBasicBlock3*
    .text._ZNK4llvm17MachineBasicBlock8* .text._ZNK4llvm17MachineBasicBlock9* .text._ZNK4llvm17MachineMemOperand8*
    .text._ZNK4llvm17Man* .text._ZNK4llvm17P* .text._ZNK4llvm17R* .text._ZNK4llvm17Sc* .text._ZNK4llvm17Su*
    .text._ZNK4llvm17T* .text._ZNK4llvm17X* .text._ZNK4llvm18B* .text._ZNK4llvm18Con* .text._ZNK4llvm18E*
    .text._ZNK4llvm18I* .text._ZNK4llvm18Ma* .text._ZNK4llvm18P* .text._ZNK4llvm18R* .text._ZNK4llvm18St*
    .text._ZNK4llvm18T* .text._ZNK4llvm18X* .text._ZNK4llvm19Con* .text._ZNK4llvm19L* .text._ZNK4llvm19M*
    .text._ZNK4llvm19P* .text._ZNK4llvm19S* .text._ZNK4llvm19T* .text._ZNK4llvm19X* .text._ZNK4llvm19r*
    .text._ZNK4llvm20A* .text._ZNK4llvm20C* .text._ZNK4llvm20F* .text._ZNK4llvm20Ge* .text._ZNK4llvm20M*
    .text._ZNK4llvm21B* .text._ZNK4llvm21TargetLibraryInfoImpl1* .text._ZNK4llvm22A* .text._ZNK4llvm22C*
    .text._ZNK4llvm22D* .text._ZNK4llvm22S* .text._ZNK4llvm22T* .text._ZNK4llvm23L* .text._ZNK4llvm23M*
    .text._ZNK4llvm23R* .text._ZNK4llvm23S* .text._ZNK4llvm23V* .text._ZNK4llvm24D* .text._ZNK4llvm24E*
    .text._ZNK4llvm24I* .text._ZNK4llvm24Li* .text._ZNK4llvm24M* .text._ZNK4llvm24T* .text._ZNK4llvm25G*
    .text._ZNK4llvm25I* .text._ZNK4llvm25M* .text._ZNK4llvm25R* .text._ZNK4llvm26A* .text._ZNK4llvm26B*
    .text._ZNK4llvm26La* .text._ZNK4llvm26Li* .text._ZNK4llvm26M* .text._ZNK4llvm26R* .text._ZNK4llvm26S*
    .text._ZNK4llvm27F* .text._ZNK4llvm27M* .text._ZNK4llvm27S* .text._ZNK4llvm27TargetL*
    .text._ZNK4llvm27TargetTransformInfoImplBase1* .text._ZNK4llvm27TargetTransformInfoImplBase2*
    .text._ZNK4llvm27TargetTransformInfoImplBase3* .text._ZNK4llvm28M* .text._ZNK4llvm28P* .text._ZNK4llvm29B*
    .text._ZNK4llvm29L* .text._ZNK4llvm29P* .text._ZNK4llvm2cl1* .text._ZNK4llvm2cl2* .text._ZNK4llvm30*
    .text._ZNK4llvm31L* .text._ZNK4llvm31M* .text._ZNK4llvm31TargetTransformInfoImplCRTPBaseINS* .text._ZNK4llvm32*
    .text._ZNK4llvm33* .text._ZNK4llvm35* .text._ZNK4llvm36* .text._ZNK4llvm37* .text._ZNK4llvm39* .text._ZNK4llvm3A*
    .text._ZNK4llvm3E* .text._ZNK4llvm3U* .text._ZNK4llvm4Loop1* .text._ZNK4llvm4Loop2* .text._ZNK4llvm4Loop9*
    .text._ZNK4llvm4Pa* .text._ZNK4llvm4SCEV1* .text._ZNK4llvm4SCEV2* .text._ZNK4llvm4SCEV6* .text._ZNK4llvm4SCEV7*
    .text._ZNK4llvm4SCEV8* .text._ZNK4llvm4T* .text._ZNK4llvm5APInt1* .text._ZNK4llvm5APInt2* .text._ZNK4llvm5APInt3*
    .text._ZNK4llvm5APInt4* .text._ZNK4llvm5APInt5* .text._ZNK4llvm5APInt6* .text._ZNK4llvm5APInt7*
    .text._ZNK4llvm5APInt8l* .text._ZNK4llvm5APInt8s* .text._ZNK4llvm5APInt8u* .text._ZNK4llvm5APInt9*
    .text._ZNK4llvm5APInte* .text._ZNK4llvm5APIntl* .text._ZNK4llvm5APIntm* .text._ZNK4llvm5APIntn* .text._ZNK4llvm5T*
    .text._ZNK4llvm5Va* .text._ZNK4llvm6MC* .text._ZNK4llvm6Module1* .text._ZNK4llvm6Module2* .text._ZNK4llvm6SDNode12*
    .text._ZNK4llvm6SDNode14* .text._ZNK4llvm6SDNode16h* .text._ZNK4llvm6SDNode7* .text._ZNK4llvm6T*
    .text._ZNK4llvm6detail12* .text._ZNK4llvm6detail9IEEEFloat1* .text._ZNK4llvm6detail9IEEEFloat2*
    .text._ZNK4llvm6detail9PassModelINS_6ModuleENS_2* .text._ZNK4llvm6detail9PassModelINS_8FunctionENS_11*
    .text._ZNK4llvm6detail9PassModelINS_8FunctionENS_12* .text._ZNK4llvm6detail9PassModelINS_8FunctionENS_15*
    .text._ZNK4llvm6object10* .text._ZNK4llvm6object12*
    .text._ZNK4llvm6object13ELFObjectFileINS0_7ELFTypeILNS_10endiannessE1ELb1* .text._ZNK4llvm6object6*
    .text._ZNK4llvm6object7ELFFileINS0_7ELFTypeILNS_10endiannessE1ELb1* .text._ZNK4llvm7APFloat14*
    .text._ZNK4llvm7APFloat8* .text._ZNK4llvm7C* .text._ZNK4llvm7I* .text._ZNK4llvm7M* .text._ZNK4llvm7P*
    .text._ZNK4llvm7S* .text._ZNK4llvm8Ar* .text._ZNK4llvm8C* .text._ZNK4llvm8De* .text._ZNK4llvm8FC*
    .text._ZNK4llvm8Function1* .text._ZNK4llvm8Function2* .text._ZNK4llvm8I* .text._ZNK4llvm8L* .text._ZNK4llvm8M*
    .text._ZNK4llvm8N* .text._ZNK4llvm8O* .text._ZNK4llvm8S* .text._ZNK4llvm9AA* .text._ZNK4llvm9Attribute14*
    .text._ZNK4llvm9Attribute15* .text._ZNK4llvm9Attribute16* .text._ZNK4llvm9Attribute17*
    .text._ZNK4llvm9GraphDiffIPNS_17MachineBasicBlockELb1* .text._ZNK4llvm9I* .text._ZNK4llvm9KnownBits1*
    .text._ZNK4llvm9KnownBits2* .text._ZNK4llvm9KnownBits4* .text._ZNK4llvm9KnownBits5* .text._ZNK4llvm9KnownBits6*
    .text._ZNK4llvm9KnownBits9* .text._ZNK4llvm9KnownBitse* .text._ZNK4llvm9L* .text._ZNK4llvm9MCC* .text._ZNK4llvm9O*
    .text._ZNK4llvm9SetVectorIPK* .text._ZNK4llvm9St* .text._ZNKSt14* .text._ZNKSt16* .text._ZNKSt7__cxx111*
    .text._ZNKSt8_* .text._ZNSt10_HashtableINS* .text._ZNSt10_HashtableIPKN4llvm12* .text._ZNSt10_HashtableIPN4llvm8*
    .text._ZNSt10_HashtableISt4pairIP* .text._ZNSt10_HashtableIi* .text._ZNSt10_HashtableIjSt4pairIKjN*
    .text._ZNSt10_HashtableIt* .text._ZNSt10unique_ptrIN4* .text._ZNSt11__copy_moveILb0ELb0ESt20*
    .text._ZNSt11__copy_moveILb1* .text._ZNSt12_D* .text._ZNSt12__* .text._ZNSt13__fu* .text._ZNSt14_*
    .text._ZNSt14priority_queueIS* .text._ZNSt15__new_allocatorIN4llvm8* .text._ZNSt15__new_allocatorIN4llvm9*
    .text._ZNSt15__u* .text._ZNSt17_Function_handlerIFP* .text._ZNSt17_Function_handlerIFS*
    .text._ZNSt17_Function_handlerIFbP* .text._ZNSt17_Function_handlerIFbRK* .text._ZNSt17_Function_handlerIFvP*
    .text._ZNSt17_Function_handlerIFvRKN4llvm12* .text._ZNSt17_Function_handlerIFvRKNS*
    .text._ZNSt17_Function_handlerIFvRKb* .text._ZNSt17_Function_handlerIFvRKi* .text._ZNSt17_T* .text._ZNSt19*
    .text._ZNSt22_Optional_payload_baseIN4llvm14* .text._ZNSt22_Optional_payload_baseIN4llvm2*
    .text._ZNSt23_Sp_counted_ptr_inplaceINS* .text._ZNSt23_Sp_counted_ptr_inplaceIS* .text._ZNSt3_V21*
    .text._ZNSt3_V28__rotateIPPN4llvm17* .text._ZNSt3mapIN4llvm3* .text._ZNSt3mapIN4llvm5* .text._ZNSt3mapIN4llvm6*
    .text._ZNSt3mapIN4llvm9StringRefEN* .text._ZNSt3mapISt4* .text._ZNSt3mapIi* .text._ZNSt3mapIt*
    .text._ZNSt3setIN4llvm8* .text._ZNSt3setIP* .text._ZNSt3setISt4pairIPN* .text._ZNSt5dequeIN4llvm12*
    .text._ZNSt5dequeIPN1* .text._ZNSt6f* .text._ZNSt6vectorIN4llvm10c* .text._ZNSt6vectorIN4llvm11P*
    .text._ZNSt6vectorIN4llvm11S* .text._ZNSt6vectorIN4llvm12B* .text._ZNSt6vectorIN4llvm12s*
    .text._ZNSt6vectorIN4llvm13* .text._ZNSt6vectorIN4llvm14L* .text._ZNSt6vectorIN4llvm14P*
    .text._ZNSt6vectorIN4llvm14T* .text._ZNSt6vectorIN4llvm15S* .text._ZNSt6vectorIN4llvm16MCC*
    .text._ZNSt6vectorIN4llvm16Ma* .text._ZNSt6vectorIN4llvm17B* .text._ZNSt6vectorIN4llvm17M*
    .text._ZNSt6vectorIN4llvm18E* .text._ZNSt6vectorIN4llvm21* .text._ZNSt6vectorIN4llvm24* .text._ZNSt6vectorIN4llvm26*
    .text._ZNSt6vectorIN4llvm5SUnitESaIS1_EE7* .text._ZNSt6vectorIN4llvm7A* .text._ZNSt6vectorIN4llvm7I*
    .text._ZNSt6vectorIN4llvm7S* .text._ZNSt6vectorIN4llvm7V* .text._ZNSt6vectorIN4llvm8D* .text._ZNSt6vectorIN4llvm8S*
    .text._ZNSt6vectorIN4llvm9I* .text._ZNSt6vectorIN4llvm9Sta*
    .text._ZNSt6vectorINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESaIS5_EE17_M_r*
    .text._ZNSt6vectorINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESaIS5_EE7*
    .text._ZNSt6vectorINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESaIS5_EEC*
    .text._ZNSt6vectorINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESaIS5_EEa* .text._ZNSt6vectorIPN4llvm1*
    .text._ZNSt6vectorIPN4llvm6* .text._ZNSt6vectorIS_It* .text._ZNSt6vectorISt10unique_ptrIK*
    .text._ZNSt6vectorISt10unique_ptrIN4llvm12* .text._ZNSt6vectorISt10unique_ptrIN4llvm19*
    .text._ZNSt6vectorISt10unique_ptrIN4llvm6* .text._ZNSt6vectorISt10unique_ptrIN4llvm9*
    .text._ZNSt6vectorISt4pairIN4llvm10* .text._ZNSt6vectorISt4pairIN4llvm8* .text._ZNSt6vectorISt4pairIPKv*
    .text._ZNSt6vectorISt4pairIPN4llvm10* .text._ZNSt6vectorISt4pairIPN4llvm12G*
    .text._ZNSt6vectorISt4pairIPN4llvm12MachineInstrEN* .text._ZNSt6vectorISt4pairIPN4llvm17*
    .text._ZNSt6vectorISt4pairIj* .text._ZNSt6vectorISt4pairIt* .text._ZNSt6vectorIi* .text._ZNSt6vectorIj*
    .text._ZNSt7__cxx1112basic_stringIc* .text._ZNSt7__cxx114* .text._ZNSt7p* .text._ZNSt8_Rb_treeIN12_GLOBAL__N_19*
    .text._ZNSt8_Rb_treeIN4llvm10M* .text._ZNSt8_Rb_treeIN4llvm11A* .text._ZNSt8_Rb_treeIN4llvm14W*
    .text._ZNSt8_Rb_treeIN4llvm18Re* .text._ZNSt8_Rb_treeIN4llvm3* .text._ZNSt8_Rb_treeIN4llvm5A*
    .text._ZNSt8_Rb_treeIN4llvm6* .text._ZNSt8_Rb_treeIN4llvm7* .text._ZNSt8_Rb_treeIN4llvm8RegisterES1*
    .text._ZNSt8_Rb_treeIN4llvm9L* .text._ZNSt8_Rb_treeIN4llvm9MCContext14* .text._ZNSt8_Rb_treeIN4llvm9MCContext15*
    .text._ZNSt8_Rb_treeIN4llvm9MCR* .text._ZNSt8_Rb_treeIN4llvm9StringRefES1* .text._ZNSt8_Rb_treeIN4llvm9StringRefESt*
    .text._ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_PN4llvm13*
    .text._ZNSt8_Rb_treeIPKN4llvm17* .text._ZNSt8_Rb_treeIPKN4llvm8M* .text._ZNSt8_Rb_treeIPN4llvm11*
    .text._ZNSt8_Rb_treeISt4pairINS* .text._ZNSt8_Rb_treeISt4pairIPN* .text._ZNSt8_Rb_treeISt4pairIj*
    .text._ZNSt8_Rb_treeISt4pairIm* .text._ZNSt8_Rb_treeIi* .text._ZNSt8_Rb_treeIjSt4pairIKjN4llvm16*
    .text._ZNSt8_Rb_treeIjSt4pairIKjSt6vectorIj* .text._ZNSt8_Rb_treeIjj* .text._ZNSt8_Rb_treeIll*
    .text._ZNSt8_Rb_treeImSt4pairIKmNS* .text._ZNSt8_Rb_treeImSt4pairIKmS0* .text._ZNSt8__detail15*
    .text._ZNSt8__detail16* .text._ZNSt8__detail9_Map_baseIj* .text._ZNSt8optionalIN4llvm1*
    .text._ZSt11make_uniqueIN4llvm6detail19AnalysisResultModelINS0_8* .text._ZSt13__copy_move_aILb0EN4llvm11p*
    .text._ZSt14__copy_move_a1* .text._ZSt14__copy_move_a2ILb0EN4llvm11p* .text._ZSt16__do_uninit_copyIP*
    .text._ZSt16__insertion_sortIN9__gnu_cxx17__normal_iteratorIPN1* .text._ZSt16__insertion_sortIPN4llvm3*
    .text._ZSt16__insertion_sortIPSt4pairIN* .text._ZSt16__insertion_sortIPSt4pairIP*
    .text._ZSt16__introsort_loopIN9__gnu_cxx17__normal_iteratorIPt* .text._ZSt16__introsort_loopIPN4llvm3*
    .text._ZSt16__introsort_loopIPSt4pairIN*
    .text._ZSt16__merge_adaptiveIN9__gnu_cxx17__normal_iteratorIPN12_GLOBAL__N_121*
    .text._ZSt16__merge_adaptiveIN9__gnu_cxx17__normal_iteratorIPP* .text._ZSt16__merge_adaptiveIPSt4pairIP*
    .text._ZSt18* .text._ZSt21__unguarded_partitionIPN*
    .text._ZSt22__final_insertion_sortIN9__gnu_cxx17__normal_iteratorIPt* .text._ZSt22__final_insertion_sortIPN*
    .text._ZSt22__final_insertion_sortIPSt4pairIN* .text._ZSt22__move_median_to_firstIPN*
    .text._ZSt22__move_median_to_firstIPS* .text._ZSt22__stable_sort_adaptiveIN* .text._ZSt22__stable_sort_adaptiveIPS*
    .text._ZSt24__merge_sort_with_bufferIN* .text._ZSt28* .text._ZSt29* .text._ZSt4copyIN4llvm11p* .text._ZSt4n*
    .text._ZSt4p* .text._ZSt8distanceIN4llvm2* .text._ZSt9__find_ifIN* .text._ZSt9__find_ifIPKN*
    .text._ZSt9__find_ifIPKPK* .text._ZSt9__find_ifIPKPN4llvm5ValueEN9__gnu_cxx5__ops12* .text._ZSt9__find_ifIPN4llvm4*
    .text._ZSt9__find_ifIPPN4llvm17* .text._ZSt9__find_ifIPS* .text._ZStp* .text._ZThn3* .text._ZThn41* .text._ZThn7*
    .text._ZZN12_GLOBAL__N_111C* .text._ZZN4llvm14S* .text._ZZN4llvm15* .text._ZZN4llvm17P* .text._ZZN4llvm19p*
    .text._ZZN4llvm23* .text._ZZNK4llvm16S* .text._ZZNS* .text._ZZZNK* .text._Zd* .text._Zn*
  ) }
} INSERT BEFORE .text;
