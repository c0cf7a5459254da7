<responseformat>editor</responseformat>
{# A photo alone is an answer too. #}
<responserequired>0</responserequired>
<responsefieldlines>10</responsefieldlines>
<attachments>3</attachments>
<attachmentsrequired>0</attachmentsrequired>
<maxbytes>0</maxbytes>

